SELECT schema_name, name, kind, definition
FROM (
  SELECT database_name, schema_name, table_name AS name, 'table' AS kind, sql AS definition
  FROM duckdb_tables()
  UNION ALL
  SELECT database_name, schema_name, view_name, 'view', sql FROM duckdb_views()
  UNION ALL
  SELECT database_name, schema_name, index_name, 'index', sql FROM duckdb_indexes()
)
WHERE database_name = current_database() AND schema_name <> 'varve_meta'
