-- A table's views and functions, beyond those that ask.sql and checks.sql give, and T_current as a
-- table. What these texts render to is stored in warehouses, so a change shows as a changed object.

-- name: current_index
-- inputs: index, schema, table, key(name)
CREATE UNIQUE INDEX {{index}} ON {{schema}}.{{table}} ({{#key}}{{name}}{{^last}}, {{/last}}{{/key}})

-- name: keys
-- inputs: stores_key_hash, key_digest, keys, match
SELECT _key_id,
       {{#stores_key_hash}}_key_hash{{/stores_key_hash}}{{^stores_key_hash}}{{key_digest}} AS _key_hash{{/stores_key_hash}},
       {{>views/key_json}} AS _key_json
FROM {{keys}}
WHERE {{match}} IS NOT NULL

-- name: surrogates
-- inputs: parts(part)
{{#parts}}
{{part}}
{{^last}}
UNION ALL
{{/last}}
{{/parts}}

-- name: surrogates_of
-- inputs: table_name, text_type, body
{{! One table's part of SurrogateKeys. `body` is its `keys`. }}
SELECT _key_id AS "intKey", _key_hash AS "hashKey", _key_json AS "jsonKey",
       CAST({{table_name}} AS {{text_type}}) AS "TableName"
FROM (
{{body}}
) AS listed

-- name: versions
-- inputs: versions
{{! The stored versions, as a table function reads them. }}
{{versions}}

-- name: asked_time
-- inputs: is_pruned, time, pruned_to
{{! A function's parameter. For a pruned time it fails, by a cast whose error shows the reason. }}
{{#is_pruned}}CASE WHEN CAST({{time}} AS TIMESTAMP(6)) < {{pruned_to}}
     THEN CAST('a prune deleted the history of ' || CAST({{time}} AS VARCHAR) AS TIMESTAMP(6))
     ELSE {{/is_pruned}}CAST({{time}} AS TIMESTAMP(6)){{#is_pruned}} END{{/is_pruned}}

-- name: rows_as_shown
-- inputs: converted(column), rows
{{! The fragment `rows`, under its stored names but in the types of the views. }}
SELECT {{#converted}}{{>ask/shown_value}} AS {{column}}{{^last}}, {{/last}}{{/converted}}
FROM (
{{rows}}
) AS v

-- name: current_merge
-- inputs: object, rows, has_values, values(column, name), shown(name, column)
{{! Comparing values serves every kind of write alike, and leaves unchanged rows alone. }}
{{! Changed rows are updated: DuckDB's index may refuse a key that the transaction has deleted. }}
MERGE INTO {{object}} AS kept
USING ({{rows}}) AS v
ON {{>views/current_match}}
{{#has_values}}
WHEN MATCHED AND ({{#values}}v.{{column}} IS DISTINCT FROM kept.{{name}}{{^last}} OR {{/last}}{{/values}})
THEN UPDATE SET {{#values}}{{name}} = v.{{column}}{{^last}}, {{/last}}{{/values}}
{{/has_values}}
WHEN NOT MATCHED
THEN INSERT ({{#shown}}{{name}}{{^last}}, {{/last}}{{/shown}})
VALUES ({{#shown}}v.{{column}}{{^last}}, {{/last}}{{/shown}})

-- name: current_delete
-- inputs: object, rows
DELETE FROM {{object}} AS kept
WHERE NOT EXISTS (SELECT 1 FROM ({{rows}}) AS v WHERE {{>views/current_match}})

-- name: readers
{{! The views that may read a table's views, each with its SQL. }}
SELECT table_schema, table_name, COALESCE(view_definition, '')
FROM information_schema.views
WHERE table_catalog = current_catalog
  AND table_schema NOT IN ('information_schema', 'pg_catalog', 'varve_store', 'varve_work')

-- name: try_reader
-- inputs: object
SELECT * FROM {{object}} LIMIT 0

-- name: current_match
-- inputs: key(column, name)
{{! Whether the open version `v` and the row `kept` have one key. }}
{{#key}}v.{{column}} IS NOT DISTINCT FROM kept.{{name}}{{^last}} AND {{/last}}{{/key}}

-- name: key_json
-- inputs: json_key()
{{! The same text as DuckDB's json_object gives. }}
'{'
{{#json_key}}
    || {{>views/json_member}} || ':' || coalesce({{>views/json_value}}, 'null'){{^last}} || ','{{/last}}
{{/json_key}}
    || '}'

-- name: json_value
-- inputs: is_text, is_json, is_integer, column, is_boolean, is_date, is_binary, is_timestamp,
--         is_double, is_decimal, fits_double, is_uuid
{{! A key column's value in key_json. Dialects supply json_member, json_string and the doubles. }}
{{#is_text}}{{>views/json_string}}{{/is_text}}{{!
}}{{#is_json}}{{>views/json_string}}{{/is_json}}{{!
}}{{#is_integer}}CAST({{column}} AS VARCHAR){{/is_integer}}{{!
}}{{#is_boolean}}CAST({{column}} AS VARCHAR){{/is_boolean}}{{!
}}{{#is_date}}'"' || {{>hash/text}} || '"'{{/is_date}}{{!
}}{{#is_binary}}'"' || {{>hash/text}} || '"'{{/is_binary}}{{!
}}{{#is_uuid}}'"' || {{>hash/text}} || '"'{{/is_uuid}}{{!
}}{{#is_timestamp}}'"' || {{>common/as_text}} || '"'{{/is_timestamp}}{{!
}}{{#is_double}}{{>views/json_double}}{{/is_double}}{{!
}}{{#is_decimal}}{{#fits_double}}{{>views/json_double}}{{/fits_double}}{{!
}}{{^fits_double}}CAST({{column}} AS VARCHAR){{/fits_double}}{{/is_decimal}}

-- name: json_double
-- inputs: column
CASE WHEN {{column}} = 0 OR (abs({{column}}) >= 1e-6 AND abs({{column}}) < 1e21) THEN {{>views/plain_double}}
     ELSE replace(replace({{>views/exponent_double}}, 'e+', 'e'), 'e-0', 'e-') END
