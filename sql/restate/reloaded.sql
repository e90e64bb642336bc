{{! The keys and times for which a standing reload spoke. }}
SELECT DISTINCT c._key_id, c._at
FROM {{covered}} c
JOIN ({{>coverage/standing}}) d ON d.load_id = c._load AND d.stated_at = c._at
WHERE d.mode = 'reload'
