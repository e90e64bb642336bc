-- What tells this state of the table from every other, also in a copy of the warehouse.
SELECT *
FROM (
    SELECT COUNT(*) AS entries, MAX(load_id) AS last_load
    FROM varve_meta.loads
    WHERE table_name = {{table_name}}
) logged
CROSS JOIN (
    SELECT loaded_at, digest
    FROM varve_meta.loads
    WHERE table_name = {{table_name}}
    ORDER BY load_id DESC
    LIMIT 1
) latest
CROSS JOIN (
    SELECT MAX(revision) AS revision
    FROM varve_meta.models
    WHERE kind = 'table' AND name = {{table_name}}
) defined
