SELECT
  nodes.name,
  nodes.num_children,
  nodes.precision,
  nodes.logical_type = 'NullType()' AS is_always_null,
  nodes.type = 'INT96'
    OR nodes.logical_type LIKE 'TimestampType(isAdjustedToUTC=1,%NanoSeconds%' AS loses_nanoseconds
FROM parquet_schema({{path}}) AS nodes
