-- At which times a derived table may differ from its query's result. `known` is the load as of which
-- it last read its inputs.

-- name: news
-- inputs: table_name, known, derived_by, dawn
{{! What the log says of an input. read_news in arrears.c takes the columns in this order. }}
WITH entries AS (
    SELECT load_id, mode, earliest_at, last_row_id, undone_by, has_row_times,
           mode IN ({{>log/delivery_modes}}) AS is_delivery,
           flags LIKE 'column=%' OR flags LIKE 'derived=%fixed=%' AS concerns_all_times,
           mode = 'erase' AND load_id > {{derived_by}} AS is_new_erasure
    FROM varve_meta.loads
    WHERE table_name = {{table_name}} AND mode <> 'drop'
),
wipes AS (
    SELECT COALESCE(MAX(load_id), 0) AS last_wipe,
           COALESCE(MAX(CASE WHEN load_id <= {{known}} THEN load_id END), 0) AS known_wipe
    FROM entries
    WHERE mode = 'overwrite'
)
SELECT MAX(load_id), MAX(last_wipe), MAX(last_row_id),
       COUNT(CASE WHEN stands AND has_row_times AND mode <> 'import' THEN 1 END),
       COUNT(CASE WHEN is_new_erasure THEN 1 END),
       COUNT(CASE WHEN mode IN ('overwrite', 'rebuild') THEN 1 END),
       MIN(CASE WHEN stands THEN earliest_at END),
       MIN(CASE WHEN is_delivery AND load_id >= known_wipe THEN earliest_at END),
       MIN(CASE WHEN is_new_erasure THEN CASE WHEN concerns_all_times THEN {{dawn}} ELSE earliest_at END END)
FROM (
    SELECT e.*, w.*, is_delivery AND undone_by IS NULL AND load_id >= last_wipe AS stands
    FROM entries e CROSS JOIN wipes w
) judged

-- name: differences
-- inputs: known, versions
{{! How an input's timeline differs from what was known: at each time, by how many the differing rows
    become more or fewer. A version that was only written again, as with another number, cancels out. }}
WITH touched AS (
    SELECT _key_id, _hash, _contract, _valid_from, _valid_to, _closed,
           CASE WHEN _retired IS NULL THEN 1 ELSE 0 END AS _is,
           CASE WHEN _created <= {{known}} THEN 1 ELSE 0 END AS _was
    FROM {{versions}}
    WHERE _retired IS NULL AND (_created > {{known}} OR _closed > {{known}})
       OR _retired > {{known}} AND _created <= {{known}}
),
steps AS (
    SELECT _key_id, _hash, _contract, _at, SUM(_step) AS _step
    FROM (
        SELECT _key_id, _hash, _contract, _valid_from AS _at, _is - _was AS _step FROM touched
        UNION ALL
        SELECT _key_id, _hash, _contract, _valid_to, CASE WHEN _closed > {{known}} THEN 0 ELSE _was END - _is
        FROM touched WHERE _valid_to IS NOT NULL
    ) ends
    GROUP BY _key_id, _hash, _contract, _at
    HAVING SUM(_step) <> 0
)
SELECT _at, CAST(SUM(ABS(_surplus) - ABS(_surplus - _step)) AS BIGINT)
FROM (
    SELECT _at, _step,
           SUM(_step) OVER (PARTITION BY _key_id, _hash, _contract ORDER BY _at ROWS UNBOUNDED PRECEDING) AS _surplus
    FROM steps
) summed
GROUP BY _at
ORDER BY _at

-- name: boundaries
-- inputs: versions
{{! The times at which an input changes, in the same form. }}
SELECT _valid_from AS _at, 0 FROM {{versions}} WHERE _retired IS NULL
UNION
SELECT _valid_to, 0 FROM {{versions}} WHERE _retired IS NULL AND _valid_to IS NOT NULL
ORDER BY _at

-- name: delivered
-- inputs: table_name
SELECT DISTINCT stated_at FROM varve_meta.deliveries WHERE table_name = {{table_name}}

-- name: supersede
-- inputs: table_name, times(at)
-- These deliveries speak for no key any more.
UPDATE varve_meta.deliveries SET scope = 'none'
WHERE table_name = {{table_name}} AND scope = 'all'
  AND stated_at IN ({{#times}}{{at}}{{^last}}, {{/last}}{{/times}})
