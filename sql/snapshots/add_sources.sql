{{! Each entity's last standing delivery by the time `at`; a row without one where there is none. A
    load whose rows carry their own times counts from the earliest of them. }}
INSERT INTO varve_meta.snapshot_sources (
    snapshot_id, table_name, source_table, entity, load_id, delivered_at, delivery, contract)
WITH standing AS (
    SELECT l.entity, l.load_id, d.delivered_at, l.delivery, l.contract,
           d.stated_at <= {{at}}
               OR ((l.has_row_times OR l.mode = 'import') AND l.earliest_at <= {{at}}) AS in_time
    FROM varve_meta.deliveries d
    JOIN varve_meta.loads l ON l.load_id = d.load_id
    WHERE d.table_name = {{table_name}} AND l.undone_by IS NULL
    {{#limits_entity}}
      AND (l.entity = {{entity}} OR l.entity IS NULL)
    {{/limits_entity}}
), entities AS (
    SELECT entity FROM standing
    UNION
    SELECT {{#limits_entity}}{{entity}}{{/limits_entity}}{{^limits_entity}}NULL{{/limits_entity}}
    WHERE NOT EXISTS (SELECT 1 FROM standing)
), ranked AS (
    SELECT standing.*,
           row_number() OVER (PARTITION BY entity ORDER BY delivered_at DESC, load_id DESC) AS place
    FROM standing
    WHERE in_time
)
SELECT {{snapshot}}, {{published}}, {{table_name}}, e.entity,
       r.load_id, r.delivered_at, r.delivery, r.contract
FROM entities e
LEFT JOIN ranked r ON r.entity IS NOT DISTINCT FROM e.entity AND r.place = 1
