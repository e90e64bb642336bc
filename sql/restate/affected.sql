-- The keys that the statements concern, each from its first statement on.
SELECT _key_id, {{>coverage/bucket}} AS _bucket, MIN(_at) AS _first_at
FROM {{statements}}
GROUP BY _key_id
