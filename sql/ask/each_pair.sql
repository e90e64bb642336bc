{{! One row for each key and time at which the timeline `after` has news against `before`. The new
    side `n` is what holds from then on. The old side `o` is what began then in `before`, or, if that
    had no boundary there, what held until then. }}
FROM (
    SELECT _key_id, _at,
           CASE WHEN _was_bounded = 1 THEN _old_begun ELSE _new_ended END AS _old_from,
           _was_bounded,
           MAX(_new_begun) OVER (PARTITION BY _key_id ORDER BY _at ROWS UNBOUNDED PRECEDING) AS _new_from
    FROM (
        SELECT _key_id, _at, MAX(_is_old) AS _was_bounded, MAX(_old_begun) AS _old_begun,
               MAX(_new_begun) AS _new_begun, MAX(_new_ended) AS _new_ended
        FROM (
            SELECT _key_id, _valid_from AS _at, 1 AS _is_old, _valid_from AS _old_begun,
                   CAST(NULL AS TIMESTAMP(6)) AS _new_begun, CAST(NULL AS TIMESTAMP(6)) AS _new_ended
            FROM ({{before}}) AS b
            UNION ALL
            SELECT _key_id, _valid_to, 1, NULL, NULL, NULL FROM ({{before}}) AS b WHERE _valid_to IS NOT NULL
            UNION ALL
            SELECT _key_id, _valid_from, 0, NULL, _valid_from, NULL FROM ({{after}}) AS a
            UNION ALL
            SELECT _key_id, _valid_to, 0, NULL, NULL, _valid_from FROM ({{after}}) AS a WHERE _valid_to IS NOT NULL
        ) AS marks
        GROUP BY _key_id, _at
    ) AS bounds
) AS moment
LEFT JOIN (
    SELECT 1 AS _is_old, b.* FROM ({{before}}) AS b
    UNION ALL
    SELECT 0, a.* FROM ({{after}}) AS a
) AS o ON o._key_id = moment._key_id AND o._valid_from = moment._old_from AND o._is_old = moment._was_bounded
LEFT JOIN ({{after}}) AS n
  ON n._key_id = moment._key_id AND n._valid_from = moment._new_from
 AND (n._valid_to IS NULL OR n._valid_to > moment._at)
WHERE o._hash IS DISTINCT FROM n._hash
