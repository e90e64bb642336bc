{{! Whether a table in use has other files now than in this transaction's snapshot. }}
SELECT EXISTS (
    SELECT
    FROM pg_locks AS held
    LEFT JOIN pg_class AS seen ON seen.oid = held.relation
    WHERE held.pid = pg_backend_pid()
      AND held.locktype = 'relation'
      AND (seen.oid IS NULL AND (pg_identify_object(CAST('pg_class' AS regclass), held.relation, 0)).type = 'table'
           OR seen.relkind = 'r' AND seen.relfilenode NOT IN (0, pg_relation_filenode(seen.oid)))
      AND pg_relation_filenode(held.relation) IS NOT NULL
)
