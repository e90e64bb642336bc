-- What `varve status` asks of the log.

-- name: last_deliveries
-- inputs: until, count
{{! The last times at which each table had a delivery that was not withdrawn. An overwrite keeps its
    row in the log, and a load has a row in `deliveries` for each of its batches. }}
SELECT table_name, delivered_at
FROM (
    SELECT table_name, delivered_at,
           row_number() OVER (PARTITION BY table_name ORDER BY delivered_at DESC) AS age
    FROM (
        SELECT DISTINCT l.table_name, coalesce(d.delivered_at, l.delivered_at) AS delivered_at
        FROM varve_meta.loads AS l
        LEFT JOIN varve_meta.deliveries AS d ON d.load_id = l.load_id
        WHERE l.undone_by IS NULL AND l.mode IN ({{>log/delivery_modes}})
    ) AS standing
    WHERE delivered_at <= {{until}}
) AS aged
WHERE age <= {{count}}
ORDER BY delivered_at
