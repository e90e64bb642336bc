SELECT DISTINCT snapshot_id
FROM varve_meta.snapshot_sources
WHERE source_table = {{table_name}}
ORDER BY snapshot_id
