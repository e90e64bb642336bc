-- The times at which standing loads spoke about those keys. A statement holds until the next one.
WITH relevant AS (
    {{>coverage/standing}}
      AND d.stated_at >= {{earliest_at}}
),
whole AS (SELECT * FROM relevant WHERE scope = 'all'),
-- Nothing matters beyond the next delivery that speaks for every key without exception.
horizons AS (
    SELECT t._at, MIN(w.stated_at) AS _until
    FROM (SELECT DISTINCT _at FROM {{statements}}) t
    LEFT JOIN whole w ON w.stated_at > t._at AND NOT w.spares_keys
    GROUP BY t._at
),
reached AS (
    SELECT h._at, w.stated_at, w.load_id, w.delivered_at
    FROM horizons h
    JOIN whole w ON w.stated_at >= h._at AND w.stated_at <= COALESCE(h._until, w.stated_at)
)
SELECT * FROM (
    {{>coverage/by_key}}
    UNION ALL
    SELECT s._key_id, r.stated_at, r.load_id, r.delivered_at
    FROM {{statements}} s
    JOIN reached r ON r._at = s._at
) c
WHERE {{>coverage/not_spared}}
UNION ALL
SELECT e._key_id, e._at, e._load, l.delivered_at
FROM {{events}} e
JOIN {{affected}} a ON a._key_id = e._key_id
JOIN varve_meta.loads l ON l.load_id = e._load
WHERE e._at >= a._first_at AND e._at >= {{earliest_at}} AND l.undone_by IS NULL
