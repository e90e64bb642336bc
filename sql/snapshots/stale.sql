SELECT DISTINCT entity, load_id, delivered_at
FROM varve_meta.snapshot_sources
WHERE snapshot_id = {{snapshot}} AND source_table = {{table_name}}
  AND (delivered_at IS NULL OR delivered_at < {{midnight}})
ORDER BY entity NULLS FIRST
