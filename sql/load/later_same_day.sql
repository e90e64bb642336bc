SELECT DISTINCT later.load_id, later.delivered_at, d.delivered_at
FROM ({{>coverage/standing}}) later
JOIN varve_meta.deliveries d ON d.stated_at = later.stated_at
WHERE d.load_id = {{load}} AND later.delivered_at > d.delivered_at
ORDER BY 1 DESC, 2 DESC, 3
