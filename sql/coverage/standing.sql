{{! A load joins the log as its last step, so this never holds the running one. }}
SELECT d.load_id, d.delivered_at, d.stated_at, d.scope, d.spares_keys, l.mode
FROM varve_meta.deliveries d
JOIN varve_meta.loads l ON l.load_id = d.load_id
WHERE d.table_name = {{table_name}} AND l.undone_by IS NULL
