-- Counts the later standing deliveries that share a time with the load `repeated`.
SELECT COUNT(*)
FROM ({{>coverage/standing}}) later
JOIN varve_meta.deliveries d ON d.stated_at = later.stated_at
WHERE d.load_id = {{repeated}} AND later.load_id > {{repeated}}
