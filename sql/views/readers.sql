-- The views that may read a table's views, each with its SQL.
SELECT table_schema, table_name, COALESCE(view_definition, '')
FROM information_schema.views
WHERE table_catalog = current_catalog
  AND table_schema NOT IN ('information_schema', 'pg_catalog', 'varve_store', 'varve_work')
