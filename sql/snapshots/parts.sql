SELECT s.snapshot_id, t.table_name, s.exposure_contract, s.rules, s.functional_time, s.known_at,
       s.entity, t.row_count, t.digest
FROM varve_meta.snapshots s
JOIN varve_meta.snapshot_tables t ON t.snapshot_id = s.snapshot_id
{{#has_snapshot}}
WHERE s.snapshot_id = {{snapshot}}
{{/has_snapshot}}
ORDER BY s.snapshot_id, t.table_name
