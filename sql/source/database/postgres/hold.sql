-- Taking and keeping the snapshot of a PostgreSQL source.
-- dialect: postgres

-- name: begin
-- A lock is given up before the server would look for a deadlock, which by default is after a second.
BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;
SET LOCAL lock_timeout = '400ms';
SET LOCAL idle_in_transaction_session_timeout = 0;
{{>source/spelling}}

-- name: import
-- inputs: exported
SET TRANSACTION SNAPSHOT {{exported}}

-- name: be_patient
SET LOCAL lock_timeout TO DEFAULT;
{{>source/take_time}}

-- name: lock
-- inputs: relations()
LOCK TABLE {{#relations}}{{>source/relation}}{{^last}}, {{/last}}{{/relations}} IN ACCESS SHARE MODE

-- name: touch
-- inputs: relations()
{{#relations}}
SELECT 1 FROM {{>source/relation}} WHERE false{{^last}} UNION ALL{{/last}}
{{/relations}}

-- name: moved
-- inputs: is_one, oid
{{! The tables in use whose file or name is no longer the snapshot's. pg_class answers as of the
    snapshot, and the functions as of now. A new partition is harmless: its rows are newer too. }}
SELECT now.identity
FROM (
    {{#is_one}}
    SELECT CAST({{oid}} AS oid) AS relation
    {{/is_one}}
    {{^is_one}}
    SELECT relation FROM pg_locks WHERE pid = pg_backend_pid() AND locktype = 'relation'
    {{/is_one}}
) used
CROSS JOIN pg_identify_object(CAST('pg_class' AS regclass), used.relation, 0) now
LEFT JOIN pg_class c ON c.oid = used.relation
LEFT JOIN pg_namespace n ON n.oid = c.relnamespace
WHERE now.type IN ('table', 'view', 'materialized view') AND now.schema <> 'pg_catalog'
  AND CASE WHEN c.oid IS NULL THEN pg_partition_root(used.relation) IS NULL
           ELSE c.relfilenode <> pg_relation_filenode(c.oid)
                OR now.identity <> format('%I.%I', n.nspname, c.relname) END
