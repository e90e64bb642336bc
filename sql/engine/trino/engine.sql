-- dialect: trino

-- name: copy_inline
-- inputs: is_first_chunk, table, columns(is_binary, number, name, type), rows
{{#is_first_chunk}}
CREATE OR REPLACE TABLE {{table}} AS
{{/is_first_chunk}}
{{^is_first_chunk}}
INSERT INTO {{table}}
{{/is_first_chunk}}
SELECT
  {{#columns}}
  {{#is_binary}}
  from_hex(cells[{{number}}]) AS {{name}}{{^last}},{{/last}}
  {{/is_binary}}
  {{^is_binary}}
  CAST(cells[{{number}}] AS {{type}}) AS {{name}}{{^last}},{{/last}}
  {{/is_binary}}
  {{/columns}}
FROM UNNEST(CAST(json_parse({{rows}}) AS ARRAY(ARRAY(VARCHAR)))) AS brought (cells)

-- name: copy_staged
-- inputs: table, columns(cell, type, name), stage_catalog, staged
CREATE OR REPLACE TABLE {{table}} AS
SELECT
  {{#columns}}
  CAST({{cell}} AS {{type}}) AS {{name}}{{^last}},{{/last}}
  {{/columns}}
FROM {{stage_catalog}}.varve_stage.{{staged}}

-- name: create_stage_schema
-- inputs: stage_catalog
CREATE SCHEMA IF NOT EXISTS {{stage_catalog}}.varve_stage

-- name: drop_staged
-- inputs: stage_catalog, staged
DROP TABLE IF EXISTS {{stage_catalog}}.varve_stage.{{staged}}

-- name: drop_work_table
-- inputs: table
DROP TABLE IF EXISTS {{table}}

-- name: embedded_columns
-- inputs: query
{{! Runs in the embedded DuckDB. }}
SELECT * FROM (
{{query}}
) AS brought
LIMIT 0

-- name: embedded_read
-- inputs: folder
{{! Runs in the embedded DuckDB. }}
SELECT * FROM read_parquet({{folder}} || '/*.parquet', hive_partitioning = false)

-- name: embedded_write
-- inputs: columns(cell, written_type), query, folder
{{! Runs in the embedded DuckDB. Several files let several nodes read. }}
COPY (
  SELECT
    {{#columns}}
    CAST({{cell}} AS {{written_type}}) AS {{cell}}{{^last}},{{/last}}
    {{/columns}}
  FROM (
{{query}}
  ) AS brought ({{#columns}}{{cell}}{{^last}}, {{/last}}{{/columns}})
) TO {{folder}} (FORMAT parquet, FILE_SIZE_BYTES '16MB')

-- name: expose_staged
-- inputs: stage_catalog, staged, columns(cell, staged_type), location
CREATE TABLE {{stage_catalog}}.varve_stage.{{staged}} (
  {{#columns}}
  {{cell}} {{staged_type}}{{^last}},{{/last}}
  {{/columns}}
) WITH (format = 'PARQUET', external_location = {{location}})

-- name: make_work_table
-- inputs: table, query
CREATE OR REPLACE TABLE {{table}} AS
{{query}}
