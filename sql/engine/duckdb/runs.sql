-- Finds what the syncs met on DuckDB.
-- dialect: duckdb

-- name: exists
SELECT count(*)
FROM duckdb_tables()
WHERE database_name = current_database() AND schema_name = 'varve_meta' AND table_name = 'runs'
