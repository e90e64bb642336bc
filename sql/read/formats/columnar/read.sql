-- Reading a Parquet file or a frame, in a scratch DuckDB.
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

-- name: parquet_count
-- inputs: path
SELECT num_rows FROM parquet_file_metadata({{path}})

-- name: parquet_relation
-- inputs: path
read_parquet({{path}}, hive_partitioning = false)

-- name: root_types
-- inputs: given(root)
SELECT column_type
FROM (DESCRIBE SELECT {{#given}}{{root}}{{^last}}, {{/last}}{{/given}} FROM {{>read/given}})

-- name: given
-- inputs: relation, given(root)
{{! The input, with its columns named by their positions. }}
{{relation}} AS given ({{#given}}{{root}}{{^last}}, {{/last}}{{/given}})

-- name: value
-- inputs: root, steps(step)
{{! One of those columns, or a value within it. }}
{{root}}{{#steps}}[{{step}}]{{/steps}}

-- name: value_type
SELECT column_type FROM (DESCRIBE SELECT {{>read/value}} FROM {{>read/given}})

-- name: rows
-- inputs: columns(column)
{{! Every cell, in the input's order. }}
SELECT {{>read/cells}}
FROM (
  SELECT {{#columns}}{{>read/value}} AS {{column}}{{^last}}, {{/last}}{{/columns}}
  FROM {{>read/given}}
)

-- name: visit
-- inputs: columns(column)
{{! The same for a visitor, on all cores. It counts the rows. }}
SELECT count(varve_visit(file_row_number, {{>read/cells}}))
FROM (
  SELECT given.file_row_number{{#columns}}, {{>read/value}} AS {{column}}{{/columns}}
  FROM {{>read/given}}
)

-- name: cells
-- inputs: columns(column, is_cast, type, is_nested, is_binary, has_zone)
{{! Each in its plain spelling, unless it is packed as another `type` than text. A float gets its
    shortest text, and empty bytes get a prefix, without which they would be an empty cell. }}
  {{#columns}}
  {{#is_cast}}CAST({{column}} AS {{type}}){{/is_cast}}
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
