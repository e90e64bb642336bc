{{! What another transaction is altering, and the views, indexes and routines on it. To read their
    definitions would wait for that transaction, which may in turn wait for this one. }}
WITH altered AS (
  SELECT relation AS id
  FROM pg_locks
  WHERE mode = 'AccessExclusiveLock' AND granted AND pid IS DISTINCT FROM pg_backend_pid()
    AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
    AND relation IS NOT NULL
)
SELECT id FROM altered
UNION
SELECT coalesce(r.ev_class, d.objid)
FROM altered
JOIN pg_depend AS d ON d.refclassid = CAST('pg_class' AS REGCLASS) AND d.refobjid = altered.id
LEFT JOIN pg_rewrite AS r ON d.classid = CAST('pg_rewrite' AS REGCLASS) AND r.oid = d.objid
