-- The user's own views on DuckDB.
-- dialect: duckdb

-- name: objects
{{! Whatever a view can name, with its SQL where it has any. }}
SELECT schema_name, name, definition
FROM (
    SELECT database_name, schema_name, internal, table_name AS name, NULL AS definition
    FROM duckdb_tables()
    UNION ALL
    SELECT database_name, schema_name, internal, view_name, sql FROM duckdb_views()
    UNION ALL
    SELECT database_name, schema_name, internal, function_name, macro_definition
    FROM duckdb_functions()
)
WHERE database_name = current_database() AND NOT internal
  AND schema_name NOT IN ('varve_meta', 'varve_store')
