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
