{{>verify/recount}}
SELECT 'load counts' AS _check, CAST(NULL AS BIGINT) AS _key_id,
       'load ' || CAST(l.load_id AS VARCHAR) || ' logged added, changed, removed as '
       || concat_ws(', ', CAST(l.added AS VARCHAR), CAST(l.changed AS VARCHAR), CAST(l.removed AS VARCHAR))
       || ', but the rows give '
       || concat_ws(', ', CAST(r.added AS VARCHAR), CAST(r.changed AS VARCHAR), CAST(r.removed AS VARCHAR)) AS _detail
FROM logged AS l
{{^has_erasures}}
JOIN recounted AS r
{{/has_erasures}}
{{#has_erasures}}
JOIN (
    SELECT load_id, sum(added) AS added, sum(changed) AS changed, sum(removed) AS removed
    FROM (SELECT * FROM recounted UNION ALL SELECT * FROM varve_meta.erased_counts) AS parts
    GROUP BY load_id
) AS r
{{/has_erasures}}
  ON r.load_id = l.load_id
WHERE l.added <> r.added OR l.removed <> r.removed OR (l.has_its_hashes AND l.changed <> r.changed)
