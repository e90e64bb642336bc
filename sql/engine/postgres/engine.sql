-- What PostgreSQL's driver runs itself: the session, transactions, locks, work tables, bulk input
-- and output, and the fence around users' queries.
-- dialect: postgres

-- name: settings
-- inputs: milliseconds
-- No setting of the server, the role or the environment may change what a value or a name means.
SET TimeZone = 'UTC';
SET DateStyle = 'ISO, YMD';
SET IntervalStyle = 'postgres';
SET extra_float_digits = 3;
SET bytea_output = 'hex';
SET standard_conforming_strings = on;
SET transform_null_equals = off;
SET quote_all_identifiers = off;
SET search_path = public;
SET lock_timeout = {{milliseconds}};
-- Each statement runs once, over whole tables.
SET jit = off;
SET default_statistics_target = 10;
SELECT set_config(name, '128MB', FALSE)
FROM pg_settings
WHERE name IN ('work_mem', 'temp_buffers') AND source = 'default'

-- name: watch_client
{{! Frees the locks of a killed load at once. Not every server has this setting. }}
SET client_connection_check_interval = '1s'

-- name: begin_reading
BEGIN ISOLATION LEVEL REPEATABLE READ

-- name: begin
{{! A writer must see what was committed while it waited for a lock. }}
BEGIN ISOLATION LEVEL READ COMMITTED

-- name: begin_nested
{{! A reader's transaction, inside the one that holds its snapshot. }}
SAVEPOINT varve_work

-- name: has_catalogue
SELECT EXISTS (SELECT FROM pg_tables WHERE schemaname = 'varve_meta' AND tablename = 'format')

-- name: try_lock
-- inputs: is_shared
SELECT pg_try_advisory_xact_lock{{#is_shared}}_shared{{/is_shared}}({{>engine/lock_key}})

-- name: await_lock
-- inputs: milliseconds, is_shared
SELECT set_config('varve.lock_timeout', current_setting('lock_timeout'), TRUE);
SET LOCAL lock_timeout = {{milliseconds}};
SELECT pg_advisory_xact_lock{{#is_shared}}_shared{{/is_shared}}({{>engine/lock_key}});
SELECT set_config('lock_timeout', current_setting('varve.lock_timeout'), TRUE)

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
BEGIN;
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
