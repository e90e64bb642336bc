-- Each key's timeline as points: the old boundaries, the new statements, and after each statement
-- the next covered time, at which the old timeline resumes.
WITH marks AS (
    SELECT _key_id, _valid_from AS _at, 1 AS _starts, 0 AS _ends, 0 AS _new, 0 AS _says_present,
           CAST(NULL AS BIGINT) AS _load, CAST(NULL AS TIMESTAMP(6)) AS _delivered_at
    FROM {{old}}
    UNION ALL
    SELECT _key_id, _valid_to, 0, 1, 0, 0, NULL, NULL FROM {{old}} WHERE _valid_to IS NOT NULL
    UNION ALL
    SELECT _key_id, _at, 0, 0, 1, CASE WHEN _present THEN 1 ELSE 0 END, NULL, NULL
    FROM {{statements}}
{{#may_be_covered}}
    UNION ALL
    SELECT _key_id, _at, 0, 0, 0, 0, _load, _delivered_at FROM {{covered}}
{{/may_be_covered}}
),
moments AS (
    SELECT _key_id, _at, MAX(_starts) AS _starts, MAX(_ends) AS _ends, MAX(_new) AS _new,
           MAX(_says_present) AS _says_present, MAX(_load) AS _load,
           MAX(_delivered_at) AS _delivered_at
    FROM marks
    GROUP BY _key_id, _at
),
ordered AS (
    SELECT m.*,
           MAX(CASE WHEN _starts = 1 THEN _at END) OVER so_far AS _last_start,
           MAX(CASE WHEN _ends = 1 THEN _at END) OVER so_far AS _last_end,
           LAG(_new) OVER by_time AS _after_new,
           LAG(_says_present) OVER by_time AS _after_present
    FROM moments m
    WINDOW by_time AS (PARTITION BY _key_id ORDER BY _at),
           so_far AS (PARTITION BY _key_id ORDER BY _at ROWS UNBOUNDED PRECEDING)
),
needed AS (
    SELECT m.*,
           CASE WHEN _last_end IS NULL OR _last_end <= _last_start THEN _last_start END AS _old_start
    FROM ordered m
    WHERE _new = 1 OR _starts = 1 OR _ends = 1 OR _after_new = 1
)
SELECT p._key_id, p._at, p._new = 1 AS _is_new, p._old_start, p._load AS _covering_load,
       COALESCE(s._void, FALSE) AS _void,
       COALESCE(s._present, p._old_start IS NOT NULL) AS _present,
       CASE WHEN p._after_new = 1 AND p._starts + p._ends = 0 AND p._load IS NULL
            THEN p._after_present = 1 ELSE p._old_start IS NOT NULL END AS _was_present,
       CASE WHEN p._new = 1 THEN s._hash ELSE o._hash END AS _hash,
       CASE WHEN p._new = 1 THEN s._source ELSE o._source END AS _source,
       CASE WHEN p._new = 1 THEN s._contract ELSE o._contract END AS _contract,
       CASE WHEN p._new = 1 THEN s._delivered_at
            WHEN p._starts = 1 THEN o._delivered_at ELSE p._delivered_at END AS _delivered_at,
{{#has_overwritten}}
       CASE WHEN p._new = 1 THEN s._overwritten ELSE o._overwritten END AS _overwritten,
       CASE WHEN p._new = 0 THEN o._refreshed_at END AS _refreshed_at,
{{/has_overwritten}}
       COALESCE(p._starts = 1 AND o._pinned AND o._load <> {{withdrawn}}
                AND (p._new = 0 OR s._hash = o._hash AND NOT {{withdraws_reload}})
{{#is_reload}}
           OR p._new = 1
              AND p._at IN (SELECT stated_at FROM varve_meta.deliveries WHERE load_id = {{load}})
{{/is_reload}}
{{#has_reloads}}
           OR p._new = 1 AND r._key_id IS NOT NULL
{{/has_reloads}}
           , FALSE) AS _pinned
FROM needed p
LEFT JOIN (SELECT x.*{{#has_overwritten}}, {{>hash/overwritten}} AS _overwritten{{/has_overwritten}} FROM {{statements}} x) s
  ON s._key_id = p._key_id AND s._at = p._at
LEFT JOIN (SELECT x.*{{#has_overwritten}}, {{>hash/overwritten}} AS _overwritten{{/has_overwritten}} FROM {{old}} x) o
  ON o._key_id = p._key_id AND o._valid_from = p._old_start
{{#has_reloads}}
LEFT JOIN (
    {{>restate/reloaded}}
) r ON r._key_id = p._key_id AND r._at = p._at
{{/has_reloads}}
