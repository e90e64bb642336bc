SELECT column_name, stored_name
FROM varve_meta.snapshot_columns
WHERE snapshot_id = {{snapshot}} AND table_name = {{table_name}}
ORDER BY place
