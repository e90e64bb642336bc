SELECT comment FROM system.metadata.table_comments
WHERE catalog_name = lower({{catalog}}) AND schema_name = 'varve_work' AND table_name = {{name}}
