-- The absences that full deliveries state and that can matter: at the next delivery after one that
-- holds the key, and wherever a stored version holds.
WITH scopes AS (
    SELECT d.delivered_at, d.stated_at, {{#partitioned}}p._partition{{/partitioned}}{{^partitioned}}''{{/partitioned}} AS _partition
    FROM varve_meta.deliveries d
{{#partitioned}}
    JOIN {{partitions}} p ON p._load = d.load_id AND p._delivered_at = d.delivered_at
{{/partitioned}}
    WHERE d.load_id = {{load}}
),
successors AS (
    SELECT _partition, delivered_at, LEAD(delivered_at) OVER onward AS _next_delivered_at,
           LEAD(stated_at) OVER onward AS _next_at
    FROM scopes
    WINDOW onward AS (PARTITION BY _partition ORDER BY delivered_at)
),
key_scopes AS (
    SELECT _key_id, {{#partitioned}}{{>hash/partition}}{{/partitioned}}{{^partitioned}}''{{/partitioned}} AS _partition FROM {{keys}}
),
candidates AS (
    SELECT s._key_id, n._next_at AS _at, n._next_delivered_at AS _delivered_at
    FROM {{keyed}} s
    JOIN key_scopes k ON k._key_id = s._key_id
    JOIN successors n ON n._partition = k._partition AND n.delivered_at = s._delivered_at
    WHERE n._next_at IS NOT NULL
    UNION ALL
    SELECT v._key_id, d.stated_at, d.delivered_at
    FROM {{versions}} v
    JOIN key_scopes k ON k._key_id = v._key_id
    JOIN scopes d ON d._partition = k._partition
    WHERE v._retired IS NULL AND v._valid_from <= d.stated_at
      AND (v._valid_to IS NULL OR v._valid_to > d.stated_at)
)
SELECT DISTINCT c._key_id, c._at, c._delivered_at
FROM candidates c
LEFT JOIN {{keyed}} s ON s._key_id = c._key_id AND s._delivered_at = c._delivered_at
WHERE s._key_id IS NULL
{{#has_rejects}}
  AND NOT EXISTS (SELECT 1 FROM (SELECT _key_id FROM {{keyed}} WHERE _delivered_at IS NULL) x
                  WHERE x._key_id = c._key_id)
{{/has_rejects}}
