-- Lists what `copy` reads on DuckDB.
-- dialect: duckdb

-- name: widths
{{! information_schema would first parse every built-in view. }}
SELECT schema_name, table_name, column_count
FROM duckdb_tables()
WHERE database_name = current_database() AND schema_name IN ('varve_meta', 'varve_store')
