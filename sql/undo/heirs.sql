-- At the withdrawn load's times, the last standing load that speaks for each key.
WITH relevant AS (
    {{>coverage/standing}}
      AND d.stated_at IN ({{>undo/times}})
)
SELECT _key_id, _at, MAX(_load) AS _load, MAX(_delivered_at) AS _delivered_at
FROM (
    {{>coverage/by_key}}
    UNION ALL
    SELECT a._key_id, d.stated_at, d.load_id, d.delivered_at
    FROM {{affected}} a
    CROSS JOIN relevant d
    WHERE d.scope = 'all'
) c
WHERE {{>coverage/not_spared}}
GROUP BY _key_id, _at
