-- name: create_view
-- inputs: replaces, object, body
CREATE {{#replaces}}OR REPLACE {{/replaces}}VIEW {{object}} AS
{{body}}

-- name: drop_view
-- inputs: object
DROP VIEW IF EXISTS {{object}}

-- name: errors
-- inputs: rejects, checks(), reason
SELECT _load, _source, _line, _reason, _record
FROM {{rejects}}
WHERE _load IN (SELECT load_id FROM varve_meta.loads WHERE undone_by IS NULL)
{{#checks}}
UNION ALL
SELECT _load, _source, _line, {{reason}}, {{>checks/record}}
{{>checks/failing}}
{{/checks}}

-- name: json_double
-- inputs: column
CASE WHEN {{column}} = 0 OR (abs({{column}}) >= 1e-6 AND abs({{column}}) < 1e21) THEN {{>views/plain_double}}
     ELSE replace(replace({{>views/exponent_double}}, 'e+', 'e'), 'e-0', 'e-') END

-- name: json_value
-- inputs: is_text, is_json, is_integer, column, is_boolean, is_date, is_binary, is_timestamp,
--         is_double, is_decimal, fits_double
{{#is_text}}{{>views/json_string}}{{/is_text}}{{!
}}{{#is_json}}{{>views/json_string}}{{/is_json}}{{!
}}{{#is_integer}}CAST({{column}} AS VARCHAR){{/is_integer}}{{!
}}{{#is_boolean}}CAST({{column}} AS VARCHAR){{/is_boolean}}{{!
}}{{#is_date}}'"' || {{>hash/text}} || '"'{{/is_date}}{{!
}}{{#is_binary}}'"' || {{>hash/text}} || '"'{{/is_binary}}{{!
}}{{#is_timestamp}}'"' || {{>common/as_text}} || '"'{{/is_timestamp}}{{!
}}{{#is_double}}{{>views/json_double}}{{/is_double}}{{!
}}{{#is_decimal}}{{#fits_double}}{{>views/json_double}}{{/fits_double}}{{!
}}{{^fits_double}}CAST({{column}} AS VARCHAR){{/fits_double}}{{/is_decimal}}

-- name: key_json
-- inputs: json_key()
{{! The same text as DuckDB's json_object gives. }}
'{'
{{#json_key}}
    || {{>views/json_member}} || ':' || coalesce({{>views/json_value}}, 'null'){{^last}} || ','{{/last}}
{{/json_key}}
    || '}'

-- name: keys
-- inputs: stores_key_hash, key_digest, keys, match
SELECT _key_id,
       {{#stores_key_hash}}_key_hash{{/stores_key_hash}}{{^stores_key_hash}}{{key_digest}} AS _key_hash{{/stores_key_hash}},
       {{>views/key_json}} AS _key_json
FROM {{keys}}
WHERE {{match}} IS NOT NULL

-- name: readers
-- The views that may read a table's views, each with its SQL.
SELECT table_schema, table_name, COALESCE(view_definition, '')
FROM information_schema.views
WHERE table_catalog = current_catalog
  AND table_schema NOT IN ('information_schema', 'pg_catalog', 'varve_store', 'varve_work')

-- name: versions
-- inputs: versions
{{! The stored versions, as a table function reads them. }}
{{versions}}
