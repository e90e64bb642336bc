-- What `varve status` asks of the log.

-- name: last_times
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

-- name: last_deliveries
-- inputs: until, count
{{! The same, with the last load for each time and the sums of all. A load's counts stand at its last
    batch, and its rows are of no single one. }}
WITH standing AS (
    SELECT l.table_name, coalesce(d.delivered_at, l.delivered_at) AS delivered_at, l.load_id
    FROM varve_meta.loads AS l
    LEFT JOIN varve_meta.deliveries AS d ON d.load_id = l.load_id
    WHERE l.undone_by IS NULL AND l.mode IN ({{>log/delivery_modes}})
), aged AS (
    SELECT table_name, delivered_at, load_id,
           dense_rank() OVER (PARTITION BY table_name ORDER BY delivered_at DESC) AS age
    FROM standing
    WHERE delivered_at <= {{until}}
), summed AS (
    SELECT a.table_name, a.delivered_at, max(a.load_id) AS load_id,
           sum(l.added) AS added, sum(l.changed) AS changed, sum(l.removed) AS removed,
           sum(l.rejected) AS rejected
    FROM (SELECT DISTINCT table_name, delivered_at, load_id FROM aged WHERE age <= {{count}}) AS a
    LEFT JOIN varve_meta.loads AS l ON l.load_id = a.load_id AND l.delivered_at = a.delivered_at
    GROUP BY a.table_name, a.delivered_at
)
SELECT s.table_name, s.delivered_at, s.load_id, l.source,
       CASE WHEN coalesce(b.batches, 1) = 1 THEN l.row_count END, s.added, s.changed, s.removed, s.rejected
FROM summed AS s
JOIN varve_meta.loads AS l ON l.load_id = s.load_id
LEFT JOIN (SELECT load_id, count(*) AS batches FROM standing GROUP BY load_id) AS b ON b.load_id = s.load_id
ORDER BY s.delivered_at
