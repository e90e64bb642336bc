SELECT schema_name, view_name
FROM duckdb_views()
WHERE database_name = current_database() AND comment = {{mark}}
