SELECT count(*)
FROM (
  SELECT database_name, internal FROM duckdb_schemas()
  UNION ALL
  SELECT database_name, internal FROM duckdb_tables()
  UNION ALL
  SELECT database_name, internal FROM duckdb_views()
)
WHERE database_name = 'varve_warehouse' AND NOT internal
