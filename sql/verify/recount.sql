{{! Defines `logged` and `recounted`, by load. Only a row that was created, closed or retired between the two states of
    knowledge can differ between them, so only those rows are looked at. }}
WITH logged AS (
    SELECT load_id, coalesce(compared_with, load_id - 1) AS base, stated_at, added, changed, removed,
           load_id > (SELECT coalesce(max(rehashed_after), 0) FROM varve_meta.models
                      WHERE kind = 'table' AND name = {{table_name}}) AS has_its_hashes
    FROM varve_meta.loads
    WHERE table_name = {{table_name}} AND added IS NOT NULL AND stated_at IS NOT NULL
      AND load_id > (SELECT coalesce(max(load_id), 0) FROM varve_meta.loads
                     WHERE table_name = {{table_name}} AND mode = 'overwrite')
),
steps AS (
    SELECT l.load_id, l.base, l.stated_at, s.load_id AS step
    FROM logged AS l
    JOIN varve_meta.loads AS s ON s.load_id > l.base AND s.load_id <= l.load_id
    WHERE s.table_name = {{table_name}}
),
touches AS (
    SELECT _created AS step, _key_id, _hash, _valid_from, _valid_to, _created, _closed, _retired
    FROM {{versions}}
    UNION ALL
    SELECT _closed, _key_id, _hash, _valid_from, _valid_to, _created, _closed, _retired
    FROM {{versions}} WHERE _closed IS NOT NULL
    UNION ALL
    SELECT _retired, _key_id, _hash, _valid_from, _valid_to, _created, _closed, _retired
    FROM {{versions}} WHERE _retired IS NOT NULL
),
compared AS (
    SELECT load_id,
           max(CASE WHEN _created <= base AND (_retired IS NULL OR _retired > base)
                     AND (_valid_to IS NULL OR _valid_to > stated_at OR _closed > base)
                    THEN {{>verify/ordered_hash}} END) AS old_hash,
           max(CASE WHEN _created <= load_id AND (_retired IS NULL OR _retired > load_id)
                     AND (_valid_to IS NULL OR _valid_to > stated_at OR _closed > load_id)
                    THEN {{>verify/ordered_hash}} END) AS new_hash
    FROM touches
    JOIN steps ON steps.step = touches.step
    WHERE _valid_from <= stated_at
    GROUP BY load_id, _key_id
),
recounted AS (
    SELECT l.load_id,
           count(*) FILTER (WHERE old_hash IS NULL AND new_hash IS NOT NULL) AS added,
           count(*) FILTER (WHERE old_hash <> new_hash) AS changed,
           count(*) FILTER (WHERE old_hash IS NOT NULL AND new_hash IS NULL) AS removed
    FROM logged AS l
    LEFT JOIN compared AS c ON c.load_id = l.load_id
    GROUP BY l.load_id
)
