SELECT
  nodes.name,
  nodes.num_children,
  nodes.precision,
  nodes.logical_type = 'NullType()' AS is_always_null
FROM parquet_schema({{path}}) AS nodes
