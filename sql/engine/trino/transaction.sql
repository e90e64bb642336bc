-- A transaction, made of single statements (docs/trino-transactions.md). In order: the lock; the
-- journal; each kind of write, with what undoes it; the gates; a rollback; and reading at an instant.
-- dialect: trino

-- name: list_work
{{! The names in varve_work, and the coordinator's time. }}
SELECT table_name, 0 FROM information_schema.tables WHERE table_schema = 'varve_work'
UNION ALL
SELECT NULL, CAST(round(to_unixtime(current_timestamp(3)) * 1000) AS BIGINT)

-- name: read_lock
-- inputs: catalog, name
SELECT comment FROM system.metadata.table_comments
WHERE catalog_name = lower({{catalog}}) AND schema_name = 'varve_work' AND table_name = {{name}}

-- name: create_work
CREATE SCHEMA IF NOT EXISTS varve_work

-- name: create_lock
-- inputs: object, comment
CREATE OR REPLACE VIEW {{object}} COMMENT {{comment}} AS SELECT TRUE AS locked

-- name: renew_lock
-- inputs: object, comment
{{! Unlike replacing the view, this fails once another writer has dropped it. }}
COMMENT ON VIEW {{object}} IS {{comment}}

-- name: begin
-- inputs: object, since
CREATE VIEW {{object}} SECURITY INVOKER AS SELECT {{since}} AS since

-- name: write_entry
-- inputs: object, kind, about, statement
CREATE OR REPLACE VIEW {{object}} SECURITY INVOKER AS
SELECT {{kind}} AS kind, {{about}} AS about, {{statement}} AS statement

-- name: commit
-- inputs: object
{{! Fails if another writer has renamed the view, to roll the transaction back. }}
DROP VIEW {{object}}

-- name: find_schema
-- inputs: schema
SELECT schema_name FROM information_schema.schemata WHERE schema_name = {{schema}}

-- name: drop_own_schema
-- inputs: object
DROP SCHEMA IF EXISTS {{object}} CASCADE

-- name: drop_schema
-- inputs: object
DROP SCHEMA IF EXISTS {{object}}

-- name: create_schema
-- inputs: object
CREATE SCHEMA IF NOT EXISTS {{object}}

-- name: find
-- inputs: schema, name
SELECT table_type FROM information_schema.tables WHERE table_schema = {{schema}} AND table_name = {{name}}

-- name: drop_view
-- inputs: object
DROP VIEW IF EXISTS {{object}}

-- name: show_view
-- inputs: object
SHOW CREATE VIEW {{object}}

-- name: restore_view
-- inputs: definition
CREATE OR REPLACE{{definition}}

-- name: drop_table
-- inputs: object
DROP TABLE IF EXISTS {{object}}

-- name: snapshot
-- inputs: refs
SELECT snapshot_id FROM {{refs}} WHERE name = 'main'

-- name: restore_rows
-- inputs: catalog, schema, name, original
CALL {{catalog}}.system.rollback_to_snapshot({{schema}}, {{name}}, {{original}})

-- name: show_table
-- inputs: object
SHOW CREATE TABLE {{object}}

-- name: rebuild
-- inputs: object, properties, original
CREATE OR REPLACE TABLE {{object}}{{properties}} AS
SELECT * FROM {{object}} FOR VERSION AS OF {{original}}

-- name: columns
-- inputs: object
DESCRIBE {{object}}

-- name: drop_column
-- inputs: object, column
ALTER TABLE {{object}} DROP COLUMN IF EXISTS {{column}}

-- name: smallest_file
-- inputs: object
SELECT "$path" FROM {{object}} GROUP BY 1 ORDER BY count(*) LIMIT 1

-- name: touch_file
-- inputs: object, column, file
{{! Changes no value, as the column is new, but makes a snapshot. }}
UPDATE {{object}} SET {{column}} = NULL WHERE "$path" = {{file}}

-- name: touch_empty
-- inputs: object
{{! The same for a table without rows. }}
DELETE FROM {{object}}

-- name: put_aside
-- inputs: object, kept
ALTER TABLE {{object}} RENAME TO {{kept}}

-- name: bring_back
-- inputs: kept, object
ALTER TABLE IF EXISTS {{kept}} RENAME TO {{object}}

-- name: pin_gate
-- inputs: gate, columns(existed, column, type), object, pinned
CREATE OR REPLACE VIEW {{gate}} SECURITY INVOKER AS
SELECT{{^columns}} *{{/columns}}
{{#columns}}
    TRY_CAST({{#existed}}{{column}}{{/existed}}{{^existed}}NULL{{/existed}} AS {{type}}) AS {{column}}{{^last}},{{/last}}
{{/columns}}
FROM {{object}} FOR VERSION AS OF {{pinned}}

-- name: pinned_columns
-- inputs: object, pinned
SELECT * FROM {{object}} FOR VERSION AS OF {{pinned}} WHERE FALSE

-- name: open_gate
-- inputs: gate, object
CREATE OR REPLACE VIEW {{gate}} SECURITY INVOKER AS SELECT * FROM {{object}}

-- name: drop_gate
-- inputs: gate
DROP VIEW IF EXISTS {{gate}}

-- name: running
-- inputs: source
{{! One that is finishing may be committing, which a kill would hide but not stop. }}
SELECT query_id, state = 'FINISHING' FROM system.runtime.queries
WHERE source = {{source}} AND state NOT IN ('FINISHED', 'FAILED')

-- name: kill
-- inputs: query
CALL system.runtime.kill_query({{query}}, 'varve is rolling this write back')

-- name: abort
-- inputs: object, aborted
ALTER VIEW {{object}} RENAME TO {{aborted}}

-- name: read_entries
-- inputs: entries(name, object)
SELECT '', 0, '', '' WHERE FALSE
{{#entries}}
UNION ALL SELECT {{name}}, kind, about, statement FROM {{object}}
{{/entries}}
ORDER BY 1 DESC

-- name: since
-- inputs: object
SELECT since FROM {{object}}

-- name: as_of
-- inputs: object, instant
{{! Stands for a table in a reader's query. }}
{{object}} FOR TIMESTAMP AS OF TIMESTAMP {{instant}}

-- name: no_rows
-- inputs: object
{{! The same for a table that did not exist at that instant. }}
(SELECT * FROM {{object}} WHERE FALSE)
