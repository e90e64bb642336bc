-- What `model --for` asks of the engine.

-- name: columns
{{! The columns of every table and view that may be one of those that varve publishes. }}
SELECT CAST(table_schema AS VARCHAR), CAST(table_name AS VARCHAR), CAST(column_name AS VARCHAR),
       lower(CAST(data_type AS VARCHAR))
FROM information_schema.columns
WHERE table_catalog = current_catalog
  AND table_schema NOT IN ('information_schema', 'pg_catalog', 'varve_meta', 'varve_store', 'varve_work')
ORDER BY table_schema, table_name, ordinal_position
