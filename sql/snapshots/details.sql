SELECT t.snapshot_id, t.table_name AS "table", s.source_table, s.entity, s.load_id AS "load",
       s.delivered_at AS "at", s.delivery, s.contract, t.row_count AS "rows", t.digest
FROM varve_meta.snapshot_tables t
LEFT JOIN varve_meta.snapshot_sources s
       ON s.snapshot_id = t.snapshot_id AND s.table_name = t.table_name
WHERE t.snapshot_id = {{snapshot}}
ORDER BY t.table_name, s.source_table, s.entity NULLS FIRST
