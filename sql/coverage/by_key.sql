{{! What the deliveries in `relevant` that name their keys said about those in `affected`. }}
SELECT a._key_id, d.stated_at AS _at, d.load_id AS _load, d.delivered_at AS _delivered_at
FROM {{affected}} a
JOIN {{ranges}} r
  ON r._bucket = a._bucket AND a._key_id BETWEEN r._first_id AND r._last_id
JOIN relevant d ON d.load_id = r._load AND d.delivered_at = r._delivered_at
WHERE d.stated_at >= a._first_at
{{#has_partition}}
UNION ALL
SELECT a._key_id, d.stated_at, d.load_id, d.delivered_at
FROM {{affected}} a
JOIN (SELECT _key_id, {{>hash/partition}} AS _partition FROM {{keys}}) k ON k._key_id = a._key_id
JOIN {{partitions}} p ON p._partition = k._partition
JOIN relevant d ON d.load_id = p._load AND d.delivered_at = p._delivered_at
WHERE d.stated_at >= a._first_at
{{/has_partition}}
