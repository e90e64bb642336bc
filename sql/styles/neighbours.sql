{{! The versions, each with what it needs to know of the key's others. }}
SELECT v.*,
       min(_valid_from) OVER (PARTITION BY _key_id) AS _arrived_at,
       lead(_valid_from) OVER by_time IS NULL AS _is_last,
       lag(_valid_to) OVER by_time AS _previous_end,
       CASE WHEN lead(_valid_from) OVER by_time = _valid_to
            THEN lead(_began_at) OVER by_time END AS _succeeded_at
FROM (
    {{>styles/versions}}
) AS v
WINDOW by_time AS (PARTITION BY _key_id ORDER BY _valid_from)
