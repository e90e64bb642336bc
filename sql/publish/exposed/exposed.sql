-- name: create_table
-- inputs: object, body
CREATE TABLE {{object}} AS
{{body}}

-- name: current_delete
-- inputs: object, rows
DELETE FROM {{object}} AS kept
WHERE NOT EXISTS (SELECT 1 FROM ({{rows}}) AS v WHERE {{>exposed/current_match}})

-- name: current_index
-- inputs: index, object, key(name)
CREATE UNIQUE INDEX {{index}} ON {{object}} ({{#key}}{{name}}{{^last}}, {{/last}}{{/key}})

-- name: current_match
-- inputs: key(column, name)
{{#key}}v.{{column}} IS NOT DISTINCT FROM kept.{{name}}{{^last}} AND {{/last}}{{/key}}

-- name: current_merge
-- inputs: object, rows, has_values, values(column, name), shown(name, column)
{{! Comparing values serves every kind of write alike, and leaves unchanged rows alone. }}
{{! Changed rows are updated: DuckDB's index may refuse a key that the transaction has deleted. }}
MERGE INTO {{object}} AS kept
USING ({{rows}}) AS v
ON {{>exposed/current_match}}
{{#has_values}}
WHEN MATCHED AND ({{#values}}v.{{column}} IS DISTINCT FROM kept.{{name}}{{^last}} OR {{/last}}{{/values}})
THEN UPDATE SET {{#values}}{{name}} = v.{{column}}{{^last}}, {{/last}}{{/values}}
{{/has_values}}
WHEN NOT MATCHED
THEN INSERT ({{#shown}}{{name}}{{^last}}, {{/last}}{{/shown}})
VALUES ({{#shown}}v.{{column}}{{^last}}, {{/last}}{{/shown}})

-- name: drop_table
-- inputs: object
DROP TABLE IF EXISTS {{object}}

-- name: empty
-- inputs: object
DELETE FROM {{object}}

-- name: fill
-- inputs: object, body
INSERT INTO {{object}}
SELECT * FROM (
{{body}}
) AS fresh

-- name: lock
{{! Keeps other writers from a persisted view, where writers of different tables run at once. }}

-- name: make_way
{{! Comes before a table is replaced, where create_table.sql needs it. }}

-- name: parse
-- inputs: body
{{! An unused WITH query is parsed, but its tables are not looked up. }}
WITH unused AS (
{{body}}
)
SELECT TRUE LIMIT 0

-- name: probe
-- inputs: body
SELECT * FROM (
{{body}}
) AS probed
LIMIT 0
