-- Checks on DuckDB.
-- dialect: duckdb

-- name: record
-- inputs: shown(name), text_type
{{! A row's values for _record. A chain of || would nest too deeply for a wide table. }}
concat_ws(','{{#shown}}, COALESCE(CAST({{name}} AS {{text_type}}), ''){{/shown}})
