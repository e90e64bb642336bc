-- For each batch that removes keys: how many, of how many in its scope, and how many it adds.
SELECT _at, COUNT(CASE WHEN _was_present AND NOT _present THEN 1 END) AS removed,
       COUNT(CASE WHEN _was_present THEN 1 END) AS alive,
       COUNT(CASE WHEN _present AND NOT _was_present THEN 1 END) AS added
FROM {{points}}
WHERE _is_new AND _at IN (SELECT stated_at FROM varve_meta.deliveries WHERE load_id = {{load}})
GROUP BY _at
HAVING COUNT(CASE WHEN _was_present AND NOT _present THEN 1 END) > 0
ORDER BY _at
