-- dialect: duckdb

-- name: change_type
-- inputs: subject(column, type), target
{{#subject}}
ALTER TABLE {{target}} ALTER COLUMN {{column}} SET DATA TYPE {{type}}
USING CAST({{column}} AS {{type}})
{{/subject}}

-- name: conversions
-- inputs: judged(column, type), values
-- makes: conversions
{{#judged}}
SELECT _was, TRY_CAST({{column}} AS {{type}}) AS _becomes FROM {{values}} WHERE {{>storage/survives}}
{{/judged}}

-- name: fetched_values
-- inputs: stored(is_binary, column), old_type
{{! The rows of distinct_values, once they are in the embedded engine. }}
{{#stored}}
(SELECT cell0 AS _was, {{#is_binary}}unhex(cell1){{/is_binary}}{{^is_binary}}CAST(cell1 AS {{old_type}}){{/is_binary}} AS {{column}} FROM cells)
{{/stored}}

-- name: fill_successor
-- inputs: target, subject(column, type), judged(column, type)
{{! Not an UPDATE, after which the table could not be altered again in this transaction. }}
ALTER TABLE {{target}} ALTER COLUMN {{#subject}}{{column}} SET DATA TYPE {{type}}{{/subject}}
USING {{#judged}}CASE WHEN {{>storage/survives}} THEN TRY_CAST({{column}} AS {{type}}) END{{/judged}}

-- name: incompressible
 USING COMPRESSION uncompressed

-- name: lost_value
-- inputs: judged(column), values
{{#judged}}
SELECT {{column}}
FROM {{values}}
WHERE {{column}} IS NOT NULL AND NOT {{>storage/survives}}
ORDER BY 1
LIMIT 1
{{/judged}}

-- name: mostly_null
 USING COMPRESSION rle

-- name: moved_partition
-- inputs: judged(column, type), values
{{! A value whose encoding, and with it the name of its partition, differs in the new type. }}
{{#judged}}
SELECT {{column}}
FROM {{values}}
WHERE varve_encode(1, {{column}}) <> varve_encode(1, CAST({{column}} AS {{type}}))
ORDER BY 1
LIMIT 1
{{/judged}}

-- name: own_values
-- inputs: target
{{target}}

-- name: survives
-- inputs: loses_all, column, type, old_type, is_json
{{! The value comes back unchanged from the new type. }}
(NOT {{loses_all}}
 AND TRY_CAST(TRY_CAST({{column}} AS {{type}}) AS {{old_type}}) IS NOT DISTINCT FROM {{column}}
{{#is_json}}
 AND json_valid(CAST({{column}} AS VARCHAR))
{{/is_json}}
)
