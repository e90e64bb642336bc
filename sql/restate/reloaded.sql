{{! The standing reloads that spoke for the key of the point `p` at its time. }}
SELECT 1
FROM {{covered}} c
JOIN ({{>coverage/standing}}) r ON r.load_id = c._load AND r.stated_at = c._at
WHERE r.mode = 'reload' AND c._key_id = p._key_id AND c._at = p._at
