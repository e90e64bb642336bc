-- Reading a Parquet file, in a scratch DuckDB.
-- dialect: duckdb

-- name: parquet_schema
-- inputs: path
{{! The file's own tree of columns, depth first from its root. }}
SELECT
  nodes.name,
  nodes.num_children,
  nodes.precision,
  nodes.logical_type = 'NullType()' AS is_always_null,
  nodes.type = 'INT96'
    OR nodes.logical_type LIKE 'TimestampType(isAdjustedToUTC=1,%NanoSeconds%' AS loses_nanoseconds,
  -- These are in UTC too, though DuckDB gives them no zone.
  nodes.type = 'INT96'
    OR (nodes.logical_type IS NULL AND nodes.converted_type LIKE 'TIMESTAMP%') AS is_instant
FROM parquet_schema({{path}}) AS nodes

-- name: parquet_types
-- inputs: path
SELECT column_type
FROM (DESCRIBE SELECT * FROM read_parquet({{path}}, hive_partitioning = false))

-- name: parquet_count
-- inputs: path
SELECT num_rows FROM parquet_file_metadata({{path}})

-- name: parquet_file
-- inputs: path, given(root)
{{! The file, with its columns named by their positions. }}
read_parquet({{path}}, hive_partitioning = false)
  AS given ({{#given}}{{root}}{{^last}}, {{/last}}{{/given}})

-- name: parquet_value
-- inputs: root, steps(step)
{{! One of those columns, or a value within it. }}
{{root}}{{#steps}}[{{step}}]{{/steps}}

-- name: parquet_value_type
SELECT column_type FROM (DESCRIBE SELECT {{>read/parquet_value}} FROM {{>read/parquet_file}})

-- name: parquet_rows
-- inputs: columns(column)
{{! Every cell, in the file's order. }}
SELECT {{>read/parquet_cells}}
FROM (
  SELECT {{#columns}}{{>read/parquet_value}} AS {{column}}{{^last}}, {{/last}}{{/columns}}
  FROM {{>read/parquet_file}}
)

-- name: parquet_visit
-- inputs: columns(column)
{{! The same for a visitor, on all cores. It counts the rows. }}
SELECT count(varve_visit(file_row_number, {{>read/parquet_cells}}))
FROM (
  SELECT given.file_row_number{{#columns}}, {{>read/parquet_value}} AS {{column}}{{/columns}}
  FROM {{>read/parquet_file}}
)

-- name: parquet_cells
-- inputs: columns(column, is_plain, is_nested, is_binary, has_zone)
{{! Each in its plain spelling. A float gets its shortest text, and empty bytes get a prefix, without
    which they would be an empty cell. }}
  {{#columns}}
  {{#is_plain}}CAST({{column}} AS VARCHAR){{/is_plain}}
  {{#is_nested}}CAST(CAST({{column}} AS JSON) AS VARCHAR){{/is_nested}}
  {{#is_binary}}CASE octet_length({{column}}) WHEN 0 THEN '0x' ELSE lower(hex({{column}})) END{{/is_binary}}
  {{#has_zone}}
  CASE
    WHEN isfinite({{column}}) THEN CAST(make_timestamp(epoch_us({{column}})) AS VARCHAR) || 'Z'
    ELSE CAST({{column}} AS VARCHAR)
  END
  {{/has_zone}}
  {{^last}},{{/last}}
  {{/columns}}
