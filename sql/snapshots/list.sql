SELECT snapshot_id, reporting_date, entity, exposure_contract, rules,
       functional_time, technical_time, known_at
FROM varve_meta.snapshots
{{#has_snapshot}}
WHERE snapshot_id = {{snapshot}}
{{/has_snapshot}}
ORDER BY snapshot_id
