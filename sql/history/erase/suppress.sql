-- Keeps what was erased out of a delivery.

-- name: bars
-- inputs: table_name, has_references
{{! The secret of the table's own fingerprints, and that of each reference to erased keys. }}
SELECT DISTINCT secret, CAST(NULL AS VARCHAR), CAST(NULL AS VARCHAR)
FROM varve_meta.erased_keys WHERE table_name = {{table_name}}
{{#has_references}}
UNION
SELECT secret, column_names, numbers FROM varve_meta.erased_references WHERE table_name = {{table_name}}
{{/has_references}}

-- name: rows
-- inputs: stage, bars(fingerprint, is_reference, column_names), table_name
-- makes: suppressed_rows
-- The staged rows of erased keys, and those that refer to one.
SELECT *
FROM {{stage}} s
WHERE _place IN (
{{#bars}}
    SELECT _place FROM {{stage}} s
{{^is_reference}}
    WHERE {{fingerprint}} IN (SELECT fingerprint FROM varve_meta.erased_keys WHERE table_name = {{table_name}})
{{/is_reference}}
{{#is_reference}}
    WHERE {{fingerprint}} IN (SELECT fingerprint FROM varve_meta.erased_references
                              WHERE table_name = {{table_name}} AND column_names = {{column_names}})
{{/is_reference}}
{{^last}}
    UNION ALL
{{/last}}
{{/bars}}
)

-- name: delete
-- inputs: stage, suppressed_rows
DELETE FROM {{stage}} WHERE _place IN (SELECT _place FROM {{suppressed_rows}})

-- name: redact
-- inputs: stage
-- An erased column is not read, but a bad row is kept as it arrived.
UPDATE {{stage}}
SET _record = NULL,
    _problem = CASE WHEN _problem LIKE 'the % cell%: "%' THEN split_part(_problem, ': "', 1) ELSE _problem END
WHERE _problem IS NOT NULL
