-- dialect: duckdb

-- name: attach
-- inputs: path, read_only
{{! A fixed name, so that the file's stem never clashes with a schema. }}
ATTACH {{path}} AS varve_warehouse (
  TYPE duckdb,
  {{#read_only}}READ_ONLY{{/read_only}}{{^read_only}}{{>engine/storage_version}}{{/read_only}}
)

-- name: begin
BEGIN TRANSACTION

-- name: cast_columns
-- inputs: columns(is_kept, column, type), query
{{! Turns the types that values.c cannot print into ones that it can. }}
SELECT
  {{#columns}}
  {{#is_kept}}{{column}}{{/is_kept}}
  {{^is_kept}}CAST({{column}} AS {{type}}){{/is_kept}}{{^last}},{{/last}}
  {{/columns}}
FROM query({{query}}) AS given ({{#columns}}{{column}}{{^last}}, {{/last}}{{/columns}})

-- name: checkpoint
FORCE CHECKPOINT varve_warehouse

-- name: commit
COMMIT

-- name: copy_warehouse
-- inputs: path, by_table, tables(schema, table)
{{! Copying a whole database fills tables in any order, which a user's foreign keys do not allow. }}
SET preserve_insertion_order = true;
ATTACH {{path}} AS varve_copy (TYPE duckdb, {{>engine/storage_version}});
COPY FROM DATABASE varve_warehouse TO varve_copy{{#by_table}} (SCHEMA){{/by_table}};
{{#tables}}
INSERT INTO varve_copy.{{schema}}.{{table}} FROM varve_warehouse.{{schema}}.{{table}};
{{/tables}}
CHECKPOINT varve_copy;
DETACH varve_copy

-- name: count_objects
SELECT count(*)
FROM (
  SELECT database_name, internal FROM duckdb_schemas()
  UNION ALL
  SELECT database_name, internal FROM duckdb_tables()
  UNION ALL
  SELECT database_name, internal FROM duckdb_views()
)
WHERE database_name = 'varve_warehouse' AND NOT internal

-- name: create_cells
-- inputs: columns(column)
CREATE OR REPLACE TABLE cells ({{#columns}}{{column}} VARCHAR{{^last}}, {{/last}}{{/columns}})

-- name: detach
DETACH varve_warehouse

-- name: detach_default
{{! Its name would clash with a schema called "memory". }}
DETACH memory

-- name: drop_work_table
-- inputs: table
DROP TABLE IF EXISTS temp.main.{{table}}

-- name: make_work_table
-- inputs: table, query
CREATE OR REPLACE TEMP TABLE {{table}} AS
{{query}}

-- name: parse_query
-- inputs: query
{{! Parses without binding, which for some statements already writes. Only a SELECT serialises. }}
SELECT tree ->> 'error_type', tree ->> 'error_message', json_array_length(tree, 'statements')
FROM (SELECT json_serialize_sql({{query}}) AS tree)

-- name: probe
SELECT 1

-- name: rollback
ROLLBACK

-- name: set_calendar
{{! The default follows the locale, and may be the Buddhist or Japanese one. }}
SET GLOBAL Calendar = 'gregorian'

-- name: set_zone
SET GLOBAL TimeZone = 'UTC'

-- name: skip_fsst
SET GLOBAL disabled_compression_methods = 'fsst'

-- name: storage_version
STORAGE_VERSION 'v1.2.0'

-- name: tables_by_dependence
{{! One JSON list of schema and table pairs, each after those it refers to. NULL without foreign keys. }}
WITH RECURSIVE refers AS (
    SELECT schema_name, table_name, referenced_table
    FROM duckdb_constraints()
    WHERE database_name = 'varve_warehouse' AND constraint_type = 'FOREIGN KEY'
        AND lower(referenced_table) <> lower(table_name)
), depths AS (
    SELECT schema_name, table_name, 0 AS depth
    FROM duckdb_tables()
    WHERE database_name = 'varve_warehouse'
    UNION
    SELECT r.schema_name, r.table_name, d.depth + 1
    FROM refers r
    JOIN depths d ON d.schema_name = r.schema_name AND lower(d.table_name) = lower(r.referenced_table)
)
SELECT to_json(list([schema_name, table_name] ORDER BY depth))
FROM (SELECT schema_name, table_name, max(depth) AS depth FROM depths GROUP BY ALL)
WHERE EXISTS (FROM refers)

-- name: touch
{{! Changes nothing. DuckDB cuts an unfinished commit off its log only when it next writes to it. }}
BEGIN TRANSACTION;
CREATE SCHEMA varve_warehouse.varve_recovery;
DROP SCHEMA varve_warehouse.varve_recovery;
COMMIT

-- name: use_warehouse
USE varve_warehouse

-- name: write_parquet
-- inputs: columns(is_binary, column, type, name), path
COPY (
  SELECT
    {{#columns}}
    {{#is_binary}}unhex(cells.{{column}}){{/is_binary}}
    {{^is_binary}}CAST(cells.{{column}} AS {{type}}){{/is_binary}} AS {{name}}{{^last}},{{/last}}
    {{/columns}}
  FROM cells
) TO {{path}} (FORMAT parquet, USE_TMP_FILE false)
