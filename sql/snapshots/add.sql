INSERT INTO varve_meta.snapshots (
    snapshot_id, reporting_date, entity, exposure_contract, rules,
    functional_time, technical_time, known_at)
VALUES (
    {{snapshot}}, CAST({{date}} AS DATE), {{entity}}, {{contract}}, {{rules}},
    {{at}}, {{now}}, {{known_at}})
