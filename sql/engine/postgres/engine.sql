-- What PostgreSQL's driver runs itself: the session, transactions, locks, work tables, bulk input
-- and output, and the fence around users' queries.
-- dialect: postgres

-- name: survey
-- inputs: pid
{{! What `settings` needs to know. A pooler tells its client another pid than the server's. }}
SELECT pg_backend_pid() = {{pid}},
       bool_or(name = 'work_mem' AND source = 'default'),
       bool_or(name = 'temp_buffers' AND source = 'default'),
       max(setting) FILTER (WHERE name = 'statement_timeout')
FROM pg_settings

-- name: try_watching
{{! It fails on a system that lacks the means. }}
SELECT set_config('client_connection_check_interval', '1s', TRUE)

-- name: stay_connected
{{! The one setting that outlasts a transaction, so never for a pooler's connection. A sync reads
    its sources between transactions. }}
SET idle_session_timeout = 0

-- name: settings
-- inputs: milliseconds, has_transaction_timeout, watches_client, raises_work_mem, raises_temp_buffers
{{! They end with the transaction: behind a pooler, the session's next one is somebody else's. }}
-- No setting of the server, the role or the environment may change what a value or a name means.
SET LOCAL TimeZone = 'UTC';
SET LOCAL DateStyle = 'ISO, YMD';
SET LOCAL IntervalStyle = 'postgres';
SET LOCAL extra_float_digits = 3;
SET LOCAL bytea_output = 'hex';
SET LOCAL standard_conforming_strings = on;
SET LOCAL transform_null_equals = off;
SET LOCAL quote_all_identifiers = off;
SET LOCAL search_path = public;
SET LOCAL lock_timeout = {{milliseconds}};
-- A transaction lasts as long as its input, or the reader of its output, takes.
SET LOCAL idle_in_transaction_session_timeout = 0;
{{#has_transaction_timeout}}
SET LOCAL transaction_timeout = 0;
{{/has_transaction_timeout}}
{{#watches_client}}
-- This frees the locks of a killed load at once.
SET LOCAL client_connection_check_interval = '1s';
{{/watches_client}}
-- Each statement runs once, over whole tables.
{{#raises_work_mem}}
SET LOCAL work_mem = '128MB';
{{/raises_work_mem}}
{{#raises_temp_buffers}}
SET LOCAL temp_buffers = '128MB';
{{/raises_temp_buffers}}
SET LOCAL jit = off;
SET LOCAL default_statistics_target = 10

-- name: limit_statements
-- inputs: milliseconds
SET LOCAL statement_timeout = {{milliseconds}}

-- name: begin_reading
BEGIN ISOLATION LEVEL REPEATABLE READ;
{{>engine/settings}}

-- name: begin
{{! A writer must see what was committed while it waited for a lock. }}
BEGIN ISOLATION LEVEL READ COMMITTED;
{{>engine/settings}}

-- name: begin_nested
{{! A reader's transaction, inside the one that holds its snapshot. }}
SAVEPOINT varve_work

-- name: owner
{{! The warehouse's owner and this role, whether this role may act as that one, and whether the
    database has a publication. No row before the first write. }}
SELECT pg_get_userbyid(c.relowner), current_user, pg_has_role(c.relowner, 'MEMBER'),
       EXISTS (SELECT FROM pg_publication)
FROM pg_class AS c
JOIN pg_namespace AS n ON n.oid = c.relnamespace
WHERE n.nspname = 'varve_meta' AND c.relname = 'format'

-- name: lacks_identity
SELECT EXISTS (
    {{>tuning/unidentified}}
)

-- name: identify_by_row
-- inputs: table
ALTER TABLE {{table}} REPLICA IDENTITY FULL

-- name: act_as
-- inputs: role
SET LOCAL ROLE {{role}}

-- name: hand_over
{{! Gives the owner what this role has in varve's own schemas: from a block of code, or from a write
    by an earlier release. }}
DO $$
DECLARE
    heir REGROLE := (SELECT relowner FROM pg_class WHERE oid = CAST('varve_meta.format' AS REGCLASS));
    object TEXT;
BEGIN
    FOR object IN
        SELECT spelling
        FROM (
            SELECT 'TABLE ' || CAST(oid AS REGCLASS), relnamespace, relowner FROM pg_class WHERE relkind = 'r'
            UNION ALL
            SELECT 'FUNCTION ' || CAST(oid AS REGPROCEDURE), pronamespace, proowner FROM pg_proc
        ) AS objects (spelling, namespace, owner)
        WHERE namespace IN (to_regnamespace('varve_meta'), to_regnamespace('varve_store'))
          AND pg_get_userbyid(owner) = current_user
    LOOP
        EXECUTE format('ALTER %s OWNER TO %s', object, heir);
    END LOOP;
END
$$

-- name: try_lock
-- inputs: is_shared
SELECT pg_try_advisory_xact_lock{{#is_shared}}_shared{{/is_shared}}({{>engine/lock_key}})

-- name: await_lock
-- inputs: patience, is_shared, milliseconds, statement_limit
{{! Waiting is no work, so the limit on statements does not apply. }}
SET LOCAL statement_timeout = 0;
SET LOCAL lock_timeout = {{patience}};
SELECT pg_advisory_xact_lock{{#is_shared}}_shared{{/is_shared}}({{>engine/lock_key}});
SET LOCAL lock_timeout = {{milliseconds}};
SET LOCAL statement_timeout = {{statement_limit}}

-- name: lone_transaction
{{! This transaction's number, if all before it have ended and none after it has; else 0. }}
SELECT CASE WHEN pg_snapshot_xmin(seen) = own AND pg_snapshot_xmax(seen) = own THEN own ELSE '0' END
FROM pg_current_xact_id() AS own, pg_current_snapshot() AS seen

-- name: make_work_table
-- inputs: query, table
{{! The query may read the table that it replaces. }}
CREATE TEMP TABLE work_in_the_making AS
{{query}}
;
{{>engine/drop_work_table}};
ALTER TABLE pg_temp.work_in_the_making RENAME TO {{table}};
{{>engine/analyze}}

-- name: create_brought
-- inputs: table, columns(column, type)
{{>engine/drop_work_table}};
CREATE TEMP TABLE {{table}} ({{#columns}}{{column}} {{type}}{{^last}}, {{/last}}{{/columns}})

-- name: copy
-- inputs: table
COPY pg_temp.{{table}} FROM STDIN (FORMAT binary)

-- name: copy_in
-- inputs: table, columns(column)
{{! Into a table that this transaction has made. Frozen rows spare their first reader a rewrite. }}
COPY {{table}} ({{#columns}}{{column}}{{^last}}, {{/last}}{{/columns}}) FROM STDIN (FORMAT binary, FREEZE)

-- name: copy_out
-- inputs: query
COPY (
{{query}}
) TO STDOUT (FORMAT binary)

-- name: analyze
-- inputs: table
ANALYZE pg_temp.{{table}}

-- name: drop_work_table
-- inputs: table
DROP TABLE IF EXISTS pg_temp.{{table}}

-- name: fence
{{>engine/begin}};
SET LOCAL transaction_read_only = on

-- name: nested_fence
SAVEPOINT varve_fence;
SET LOCAL transaction_read_only = on

-- name: is_nested_type
-- inputs: type
SELECT typcategory IN ('A', 'C') OR typname IN ('record', '_record') FROM pg_type WHERE oid = {{type}}

-- name: nested_as_json
-- inputs: columns(is_nested, number), query
SELECT
  {{#columns}}
  {{#is_nested}}to_json(c{{number}}){{/is_nested}}{{^is_nested}}c{{number}}{{/is_nested}}{{^last}},{{/last}}
  {{/columns}}
FROM (
{{query}}
) AS given ({{#columns}}c{{number}}{{^last}}, {{/last}}{{/columns}})

-- name: is_outdated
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

-- name: unfence
ROLLBACK TO varve_fence;
RELEASE varve_fence

-- name: end_nested
ROLLBACK TO varve_work;
RELEASE varve_work

-- name: commit
COMMIT

-- name: rollback
ROLLBACK

-- name: lock_key
-- inputs: name
{{! The number of an advisory lock, from its name. }}
CAST(CAST('x' || left(encode(sha256(convert_to('varve ' || {{name}}, 'UTF8')), 'hex'), 16) AS BIT(64)) AS BIGINT)
