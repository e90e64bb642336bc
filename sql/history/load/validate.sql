-- What may refuse a delivery, or take rows out of its stage.

-- name: overruled
-- inputs: repeated
-- Counts the later standing deliveries that share a time with the load `repeated`.
SELECT COUNT(*)
FROM ({{>coverage/standing}}) later
JOIN varve_meta.deliveries d ON d.stated_at = later.stated_at
WHERE d.load_id = {{repeated}} AND later.load_id > {{repeated}}

-- name: bad_rows
-- inputs: stage, shown
SELECT _part, _line, _problem, COUNT(*) OVER () AS _total
FROM {{stage}}
WHERE _problem IS NOT NULL
ORDER BY _place
LIMIT {{shown}}

-- name: first_bad_row
-- inputs: stage
SELECT _delivered_at, _problem FROM {{stage}} WHERE _problem IS NOT NULL ORDER BY _delivered_at, _place LIMIT 1

-- name: has_duplicates
-- inputs: stage
SELECT COUNT(*) FROM (
    SELECT 1 AS _twice FROM {{stage}} s
    WHERE _problem IS NULL
    GROUP BY {{>validate/same_moment}}
    HAVING COUNT(*) > 1
) repeated

-- name: count_eventful
-- inputs: match, stage, is_first
-- Above 0 if a key has several rows, or a row of a first load begins no lasting version.
SELECT COUNT(*) FROM (
    SELECT 1 AS _odd FROM {{stage}} s
    WHERE _problem IS NULL
    GROUP BY {{match}}
    HAVING COUNT(*) > 1{{#is_first}} OR COUNT(CASE WHEN {{>stage/is_first_version}} THEN 1 END) = 0{{/is_first}}
) eventful

-- name: duplicates
-- inputs: sequenced, stage, match, last_wins, key(column)
-- makes: duplicates
-- The rows that share their key and time. Among those with the highest sequence, _kinds counts the
-- different things said.
WITH sharing AS (
    SELECT * FROM (
        SELECT s.*, COUNT(*) OVER (PARTITION BY {{>validate/same_moment}}) AS _rows,
               MIN(_place) OVER (PARTITION BY {{>validate/same_moment}}) AS _group{{#sequenced}},
               MAX(_sequence) OVER (PARTITION BY {{>validate/same_moment}}) AS _highest{{/sequenced}}
        FROM {{stage}} s
        WHERE _problem IS NULL AND {{match}} IN (
            SELECT {{match}} FROM {{stage}} WHERE _problem IS NULL
            GROUP BY {{>validate/same_moment}} HAVING COUNT(*) > 1)
    ) counted
    WHERE _rows > 1
),
contending AS (
    SELECT _group, _place, _hash,
           CASE WHEN _deleted = TRUE THEN 'deleted' ELSE {{>hash/untracked}} END AS _rest,
           _deleted
    FROM sharing{{#sequenced}} WHERE _sequence = _highest{{/sequenced}}
),
kinds AS (
    SELECT _group, MIN(_place) AS _first, MAX(_place) AS _last
    FROM contending
    GROUP BY _group, _rest, CASE WHEN _deleted = FALSE THEN _hash END
),
verdicts AS (
    SELECT _group, COUNT(*) AS _kinds, {{#last_wins}}CASE WHEN COUNT(*) > 1 THEN MAX(_last) ELSE MIN(_first) END{{/last_wins}}{{^last_wins}}MIN(_first){{/last_wins}} AS _winner
    FROM kinds
    GROUP BY _group
)
SELECT {{#key}}s.{{column}}, {{/key}}s._part, s._line, s._place, s._group, s._rows, v._kinds, v._winner
FROM sharing s
JOIN verdicts v ON v._group = s._group

-- name: clashes
-- inputs: key(column), duplicates, keyless, shown
-- The first rows of the first keys that are in dispute, and the number of such keys.
SELECT _group, _total, _rows, _part, _line{{#key}}, {{column}}{{/key}}
FROM (
    SELECT d.*, DENSE_RANK() OVER (ORDER BY _group) AS _nth_key,
           ROW_NUMBER() OVER (PARTITION BY _group ORDER BY _place) AS _nth_row,
           COUNT(CASE WHEN _place = _group THEN 1 END) OVER () AS _total
    FROM {{duplicates}} d
{{^keyless}}
    WHERE _kinds > 1
{{/keyless}}
) disputed
WHERE _nth_key <= {{shown}} AND _nth_row <= 4
ORDER BY _group, _place

-- name: first_clash
-- inputs: key(column), duplicates, stage
-- In the same columns: the first time with such keys, their number then, and one of them.
SELECT s._delivered_at, COUNT(*) OVER (PARTITION BY s._delivered_at), d._rows, d._part, d._line{{#key}}, d.{{column}}{{/key}}
FROM {{duplicates}} d
JOIN {{stage}} s ON s._place = d._place
WHERE d._place = d._group
ORDER BY s._delivered_at{{#key}}, d.{{column}}{{>common/by_bytes}}{{/key}}
LIMIT 1

-- name: reject_duplicates
-- inputs: stage, duplicates
UPDATE {{stage}}
SET _problem = 'other rows have the same key and different values',
    _record = {{>validate/record_text}}
WHERE _place IN (SELECT _place FROM {{duplicates}} WHERE _kinds > 1)

-- name: drop_duplicates
-- inputs: stage, duplicates
-- One row speaks for each key and time.
DELETE FROM {{stage}}
WHERE _problem IS NULL AND _place IN (SELECT _place FROM {{duplicates}} WHERE _place <> _winner)

-- name: reject_companions
-- inputs: stage, match
-- A delivery says nothing about the key of a rejected row, so its other rows are put aside too.
UPDATE {{stage}}
SET _problem = 'another row with this key was rejected',
    _record = {{>validate/record_text}}
WHERE _place IN (
    SELECT s._place
    FROM {{stage}} s
    JOIN {{stage}} bad ON bad.{{match}} = s.{{match}}
    WHERE s._problem IS NULL AND bad._problem IS NOT NULL
      AND (bad._delivered_at IS NULL OR bad._delivered_at = s._delivered_at))

-- name: later_same_day
-- inputs: times(delivered_at, at)
SELECT DISTINCT later.load_id, later.delivered_at, d.delivered_at
FROM ({{>coverage/standing}}) later
JOIN (VALUES
{{#times}}
    ({{delivered_at}}, {{at}}){{^last}},{{/last}}
{{/times}}
) AS d (delivered_at, stated_at) ON d.stated_at = later.stated_at
WHERE later.delivered_at > d.delivered_at
ORDER BY 1 DESC, 2 DESC, 3

-- name: count_absent
-- inputs: absent
SELECT COUNT(*) FROM {{absent}} absent

-- name: count_alive
-- inputs: held, entity_filter(column, type), entity
SELECT COUNT(*) FROM {{held}} v
{{#entity_filter}}
WHERE {{column}} = CAST({{entity}} AS {{type}})
{{/entity_filter}}

-- name: batch_removals
-- inputs: points, load, skips_repeats, keyed
-- For each batch that removes keys: how many, of how many in its scope, and how many it adds.
WITH effects AS (
    SELECT _at, COUNT(CASE WHEN _was_present AND NOT _present THEN 1 END) AS removed,
           COUNT(CASE WHEN _was_present THEN 1 END) AS alive,
           COUNT(CASE WHEN _present AND NOT _was_present THEN 1 END) AS added
    FROM {{points}}
    WHERE _is_new AND _at IN (SELECT stated_at FROM varve_meta.deliveries WHERE load_id = {{load}})
    GROUP BY _at
)
{{^skips_repeats}}
SELECT e._at, e.removed, e.alive, e.added
FROM effects e
{{/skips_repeats}}
{{#skips_repeats}}
SELECT e._at, e.removed, COALESCE(b.present, 0) - e.added + e.removed, e.added
FROM effects e
LEFT JOIN (
    SELECT _delivered_at, COUNT(*) AS present FROM {{keyed}} WHERE _good AND NOT _deleted
    GROUP BY _delivered_at
) b ON b._delivered_at = e._at
{{/skips_repeats}}
WHERE e.removed > 0
ORDER BY e._at

-- name: count_alive_after_batch
-- inputs: versions, batch, entity_filter(column, type), entity
SELECT COUNT(*) FROM {{versions}}
WHERE _retired IS NULL AND _valid_from <= {{batch}} AND (_valid_to IS NULL OR _valid_to > {{batch}})
{{#entity_filter}}
  AND {{column}} = CAST({{entity}} AS {{type}})
{{/entity_filter}}

-- name: latest_rows
-- inputs: match, has_row_times, stage, keys, held
-- How many keys the delivery adds and changes at its own time.
SELECT COUNT(CASE WHEN v._key_id IS NULL THEN 1 END) AS added,
       COUNT(CASE WHEN s._hash <> v._hash THEN 1 END) AS changed
FROM (
    SELECT {{match}}, _hash, _deleted{{#has_row_times}},
           ROW_NUMBER() OVER (PARTITION BY {{match}} ORDER BY _row_time DESC) AS _rank{{/has_row_times}}
    FROM {{stage}} s
    WHERE _problem IS NULL
) s
LEFT JOIN {{keys}} k ON k.{{match}} = s.{{match}}
LEFT JOIN (SELECT _key_id, _hash FROM {{held}} held) v ON v._key_id = k._key_id
WHERE s._deleted = FALSE{{#has_row_times}} AND s._rank = 1{{/has_row_times}}

-- name: effects
-- inputs: points, old, load, has_batches, versions, entity_filter(column, type), entity
-- For each delivery of a restated load: how many keys it adds and changes, each counted once, and
-- for a batch how many were alive before it.
WITH compared AS (
    -- The statement before holds up to this one, unless another load spoke at this time.
    SELECT p._key_id, p._at, p._delivered_at, p._is_new, p._present, p._was_present, p._hash,
           CASE WHEN LAG(p._is_new) OVER by_time AND p._covering_load IS NULL
                 AND (p._old_start IS NULL OR p._old_start < p._at)
                THEN LAG(p._hash) OVER by_time ELSE o._hash END AS _was_hash
    FROM {{points}} p
    LEFT JOIN (SELECT _key_id, _valid_from, _hash FROM {{old}}) o
      ON o._key_id = p._key_id AND o._valid_from = p._old_start
    WINDOW by_time AS (PARTITION BY p._key_id ORDER BY p._at)
),
by_key AS (
    SELECT d.delivered_at, d.stated_at,
           MAX(CASE WHEN c._present AND NOT c._was_present THEN 1 ELSE 0 END) AS _adds,
           MAX(CASE WHEN c._present AND c._was_present AND c._hash <> c._was_hash THEN 1 ELSE 0 END) AS _changes,
           SUM(CASE WHEN c._at > d.stated_at OR c._present = c._was_present THEN 0
                    WHEN c._present THEN 1 ELSE -1 END) AS _gain
    FROM compared c
    JOIN varve_meta.deliveries d ON d.load_id = {{load}} AND d.delivered_at = c._delivered_at
    WHERE c._is_new
    GROUP BY d.delivered_at, d.stated_at, c._key_id
),
effects AS (
    SELECT delivered_at, stated_at, COUNT(CASE WHEN _adds = 1 THEN 1 END) AS added,
           COUNT(CASE WHEN _changes > _adds THEN 1 END) AS changed, SUM(_gain) AS gained
    FROM by_key
    GROUP BY delivered_at, stated_at
{{#has_batches}}
),
-- The versions are written already, so count the keys alive after each batch, and work back.
spans AS (
    SELECT _valid_from, _valid_to FROM {{versions}}
    WHERE _retired IS NULL{{#entity_filter}} AND {{column}} = CAST({{entity}} AS {{type}}){{/entity_filter}}
),
alive AS (
    SELECT _at, SUM(_steps) OVER (ORDER BY _at ROWS UNBOUNDED PRECEDING) AS _after
    FROM (
        SELECT _at, SUM(_step) AS _steps
        FROM (
            SELECT _valid_from AS _at, 1 AS _step FROM spans
            UNION ALL
            SELECT _valid_to, -1 FROM spans WHERE _valid_to IS NOT NULL
            UNION ALL
            SELECT stated_at, 0 FROM varve_meta.deliveries WHERE load_id = {{load}}
        ) steps
        GROUP BY _at
    ) summed
{{/has_batches}}
)
SELECT e.stated_at, e.added, e.changed{{#has_batches}}, CAST(a._after - e.gained AS BIGINT){{/has_batches}}
FROM effects e
{{#has_batches}}
JOIN alive a ON a._at = e.stated_at
{{/has_batches}}
ORDER BY e.delivered_at

-- name: new_difference
-- inputs: at, difference, stage
-- The first row that differs from the imported history in a tracked column.
SELECT s._part, s._line, {{at}}
FROM {{difference}} d
LEFT JOIN {{stage}} s ON s._place = d._place
WHERE d._change IN ('added', 'changed', 'removed')
ORDER BY d._place
LIMIT 1

-- name: new_statement
-- inputs: statements, import_end, versions, keyed, stage
-- The first statement before the end of the import that the history does not hold already.
SELECT row_of._part, s._line, s._at
FROM (SELECT _key_id, _at, _present, _hash, _line, _delivered_at FROM {{statements}} WHERE _at < {{import_end}}) s
LEFT JOIN {{versions}} v
  ON v._key_id = s._key_id AND v._retired IS NULL AND v._valid_from <= s._at
 AND (v._valid_to IS NULL OR v._valid_to > s._at)
LEFT JOIN (
    SELECT k._key_id, k._part, t._line FROM {{keyed}} k JOIN {{stage}} t ON t._place = k._place
) row_of ON row_of._key_id = s._key_id AND row_of._line = s._line
WHERE CASE WHEN s._present THEN s._hash END IS DISTINCT FROM v._hash
ORDER BY row_of._part, s._line, s._at
LIMIT 1

-- name: drop_imported_statements
-- inputs: statements, import_end
DELETE FROM {{statements}} WHERE _at < {{import_end}}

-- name: drop_imported_times
-- inputs: load, import_end
-- An undo would else take the imported boundaries at those times for this load's own.
DELETE FROM varve_meta.deliveries WHERE load_id = {{load}} AND stated_at < {{import_end}}

-- name: same_moment
-- inputs: match, batched, has_row_times
{{! The columns that two rows share if they speak of one key at one time. }}
{{match}}{{#batched}}, _delivered_at{{/batched}}{{#has_row_times}}, _row_time{{/has_row_times}}

-- name: record_text
-- inputs: columns()
{{#columns}}COALESCE({{>common/as_text}}, ''){{^last}} || ',' || {{/last}}{{/columns}}
