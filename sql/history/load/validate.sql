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

-- name: has_duplicates
-- inputs: stage
SELECT COUNT(*) FROM (
    SELECT 1 AS _twice FROM {{stage}} s
    WHERE _problem IS NULL
    GROUP BY {{>validate/same_moment}}
    HAVING COUNT(*) > 1
) repeated

-- name: duplicates
-- inputs: sequenced, stage, match, last_wins, key(column)
-- makes: duplicates
-- The rows that share their key and time. Among those with the highest sequence, _kinds counts the
-- different things said.
WITH sharing AS (
    SELECT * FROM (
        SELECT s.*, COUNT(*) OVER moment AS _rows, MIN(_place) OVER moment AS _group{{#sequenced}},
               MAX(_sequence) OVER moment AS _highest{{/sequenced}}
        FROM {{stage}} s
        WHERE _problem IS NULL AND {{match}} IN (
            SELECT {{match}} FROM {{stage}} WHERE _problem IS NULL
            GROUP BY {{>validate/same_moment}} HAVING COUNT(*) > 1)
        WINDOW moment AS (PARTITION BY {{>validate/same_moment}})
    ) counted
    WHERE _rows > 1
),
contending AS (
    SELECT _group, _place, _hash,
           CASE WHEN _deleted THEN 'deleted' ELSE {{>hash/untracked}} END AS _rest,
           _deleted
    FROM sharing{{#sequenced}} WHERE _sequence = _highest{{/sequenced}}
),
kinds AS (
    SELECT _group, MIN(_place) AS _first, MAX(_place) AS _last
    FROM contending
    GROUP BY _group, _rest, CASE WHEN NOT _deleted THEN _hash END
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
