-- Finds the catalogue on DuckDB.
-- dialect: duckdb

-- name: exists
-- inputs: name
{{! information_schema would first parse every built-in view. }}
SELECT count(*)
FROM duckdb_tables()
WHERE database_name = current_database() AND schema_name = 'varve_meta' AND table_name = {{name}}
