-- Keeps a later delivery from changing an imported history, which ends at `import_end`.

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

-- name: drop_statements
-- inputs: statements, import_end
DELETE FROM {{statements}} WHERE _at < {{import_end}}

-- name: drop_deliveries
-- inputs: load, import_end
DELETE FROM varve_meta.deliveries WHERE load_id = {{load}} AND stated_at < {{import_end}}
