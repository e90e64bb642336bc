-- For each batch that removes keys: how many, of how many in its scope, and how many it adds.
WITH effects AS (
    SELECT _at, COUNT(CASE WHEN _was_present AND NOT _present THEN 1 END) AS removed,
           COUNT(CASE WHEN _was_present THEN 1 END) AS alive,
           COUNT(CASE WHEN _present AND NOT _was_present THEN 1 END) AS added
    FROM {{points}}
    WHERE _is_new AND _at IN (SELECT stated_at FROM varve_meta.deliveries WHERE load_id = {{load}})
    GROUP BY _at
)
{{^skips_repeats}}
SELECT e._at, e.removed, e.alive, e.added
FROM effects e
{{/skips_repeats}}
{{#skips_repeats}}
SELECT e._at, e.removed, COALESCE(b.present, 0) - e.added + e.removed, e.added
FROM effects e
LEFT JOIN (
    SELECT _delivered_at, COUNT(*) AS present FROM {{keyed}} WHERE _good AND NOT _deleted
    GROUP BY _delivered_at
) b ON b._delivered_at = e._at
{{/skips_repeats}}
WHERE e.removed > 0
ORDER BY e._at
