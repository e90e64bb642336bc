-- Collapse runs of equal points. Each run in which the key exists is one version.
WITH compared AS (
    SELECT p.*,
{{#has_overwritten}}
           LAG(_overwritten) OVER by_time AS _overwritten_before,
{{/has_overwritten}}
           CASE WHEN _present = LAG(_present) OVER by_time
                 AND (NOT _present OR NOT _pinned AND _hash = LAG(_hash) OVER by_time
{{#tracks_source}}
                      AND _source IS NOT DISTINCT FROM LAG(_source) OVER by_time
{{/tracks_source}}
{{#tracks_contract}}
                      AND _contract IS NOT DISTINCT FROM LAG(_contract) OVER by_time
{{/tracks_contract}}
                 )
                THEN 0 ELSE 1 END AS _begins
    FROM {{points}} p
    WHERE NOT _void
    WINDOW by_time AS (PARTITION BY _key_id ORDER BY _at)
),
{{#has_overwritten}}
-- `overwrite` columns take their values from the run's last point.
run_ends AS (
    SELECT _key_id, MIN(_at) AS _first, MAX(_at) AS _last,
           MAX(CASE WHEN _begins = 0 AND _is_new AND _overwritten <> _overwritten_before
                    THEN _delivered_at ELSE _refreshed_at END) AS _refreshed_at
    FROM (
        SELECT c.*,
               SUM(_begins) OVER (PARTITION BY _key_id ORDER BY _at ROWS UNBOUNDED PRECEDING) AS _run
        FROM compared c
    ) numbered
    GROUP BY _key_id, _run
),
{{/has_overwritten}}
bounded AS (
    SELECT c.*, LEAD(_at) OVER (PARTITION BY _key_id ORDER BY _at) AS _valid_to,
           COUNT(CASE WHEN _present THEN 1 END)
               OVER (PARTITION BY _key_id ORDER BY _at ROWS UNBOUNDED PRECEDING) AS _ordinal
    FROM compared c
    WHERE _begins = 1
),
earlier AS (
    SELECT v._key_id, MAX(v._version) AS _versions
    FROM {{versions}} v
    JOIN {{affected}} a ON a._key_id = v._key_id
    WHERE v._retired IS NULL AND v._valid_to < a._first_at
    GROUP BY v._key_id
)
SELECT b._key_id, b._at AS _valid_from, b._valid_to, COALESCE(e._versions, 0) + b._ordinal AS _version,
       b._is_new, b._old_start, b._covering_load, b._hash, b._source, b._contract,
       b._delivered_at, b._pinned,
{{#has_overwritten}}
       r._last, z._is_new AS _last_is_new, z._old_start AS _last_old_start, r._refreshed_at
{{/has_overwritten}}
{{^has_overwritten}}
       CAST(NULL AS TIMESTAMP(6)) AS _refreshed_at
{{/has_overwritten}}
FROM bounded b
LEFT JOIN earlier e ON e._key_id = b._key_id
{{#has_overwritten}}
JOIN run_ends r ON r._key_id = b._key_id AND r._first = b._at
JOIN {{points}} z ON z._key_id = r._key_id AND z._at = r._last
{{/has_overwritten}}
WHERE b._present
