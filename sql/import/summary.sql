-- The other tool's row ids are kept only if each version has one of its own that is still free.
SELECT COUNT(CASE WHEN NOT t._deleted THEN 1 END) AS _versions,
       (SELECT COUNT(*) FROM {{stage}} WHERE NOT _deleted) AS _offered,
       MIN(t._from) AS _earliest, MAX(COALESCE(t._to, t._from)) AS _latest,
       COUNT(DISTINCT CASE WHEN s._given_id > {{last_row_id}} THEN s._given_id END) = COUNT(*) AS _keeps_ids,
       MAX(s._given_id) AS _last_given_id
FROM {{timeline}} t
JOIN {{stage}} s ON s._place = t._place
