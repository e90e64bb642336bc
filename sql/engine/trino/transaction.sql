-- dialect: trino

-- name: abort
-- inputs: object, aborted
ALTER VIEW {{object}} RENAME TO {{aborted}}

-- name: as_of
-- inputs: is_unborn, object, instant
{{#is_unborn}}(SELECT * FROM {{object}} WHERE FALSE){{/is_unborn}}{{^is_unborn}}{{object}} FOR TIMESTAMP AS OF TIMESTAMP {{instant}}{{/is_unborn}}

-- name: begin
-- inputs: object, since
CREATE VIEW {{object}} SECURITY INVOKER AS SELECT {{since}} AS since

-- name: bring_back
-- inputs: kept, object
ALTER TABLE IF EXISTS {{kept}} RENAME TO {{object}}

-- name: columns
-- inputs: object
DESCRIBE {{object}}

-- name: commit
-- inputs: object
{{! Fails if another writer has renamed the view, to roll the transaction back. }}
DROP VIEW {{object}}

-- name: create_lock
-- inputs: object, comment
CREATE OR REPLACE VIEW {{object}} COMMENT {{comment}} AS SELECT TRUE AS locked

-- name: create_schema
-- inputs: object
CREATE SCHEMA IF NOT EXISTS {{object}}

-- name: create_work
CREATE SCHEMA IF NOT EXISTS varve_work

-- name: drop_column
-- inputs: object, column
ALTER TABLE {{object}} DROP COLUMN IF EXISTS {{column}}

-- name: drop_gate
-- inputs: gate
DROP VIEW IF EXISTS {{gate}}

-- name: drop_own_schema
-- inputs: object
DROP SCHEMA IF EXISTS {{object}} CASCADE

-- name: drop_schema
-- inputs: object
DROP SCHEMA IF EXISTS {{object}}

-- name: drop_table
-- inputs: object
DROP TABLE IF EXISTS {{object}}

-- name: drop_view
-- inputs: object
DROP VIEW IF EXISTS {{object}}

-- name: find
-- inputs: schema, name
SELECT table_type FROM information_schema.tables WHERE table_schema = {{schema}} AND table_name = {{name}}

-- name: find_schema
-- inputs: schema
SELECT schema_name FROM information_schema.schemata WHERE schema_name = {{schema}}

-- name: kill
-- inputs: query
CALL system.runtime.kill_query({{query}}, 'varve is rolling this write back')

-- name: open_gate
-- inputs: gate, object
CREATE OR REPLACE VIEW {{gate}} SECURITY INVOKER AS SELECT * FROM {{object}}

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

-- name: put_aside
-- inputs: object, kept
ALTER TABLE {{object}} RENAME TO {{kept}}

-- name: read_entries
-- inputs: entries(name, object)
SELECT '', 0, '', '' WHERE FALSE
{{#entries}}
UNION ALL SELECT {{name}}, kind, about, statement FROM {{object}}
{{/entries}}
ORDER BY 1 DESC

-- name: read_lock
-- inputs: catalog, name
SELECT comment FROM system.metadata.table_comments
WHERE catalog_name = lower({{catalog}}) AND schema_name = 'varve_work' AND table_name = {{name}}

-- name: rebuild
-- inputs: object, properties, original
CREATE OR REPLACE TABLE {{object}}{{properties}} AS
SELECT * FROM {{object}} FOR VERSION AS OF {{original}}

-- name: renew_lock
-- inputs: object, comment
{{! Unlike replacing the view, this fails once another writer has dropped it. }}
COMMENT ON VIEW {{object}} IS {{comment}}

-- name: restore_rows
-- inputs: catalog, schema, name, original
CALL {{catalog}}.system.rollback_to_snapshot({{schema}}, {{name}}, {{original}})

-- name: restore_view
-- inputs: definition
CREATE OR REPLACE{{definition}}

-- name: running
-- inputs: source
{{! One that is finishing may be committing, which a kill would hide but not stop. }}
SELECT query_id, state = 'FINISHING' FROM system.runtime.queries
WHERE source = {{source}} AND state NOT IN ('FINISHED', 'FAILED')

-- name: show_table
-- inputs: object
SHOW CREATE TABLE {{object}}

-- name: show_view
-- inputs: object
SHOW CREATE VIEW {{object}}

-- name: since
-- inputs: object
SELECT since FROM {{object}}

-- name: smallest_file
-- inputs: object
SELECT "$path" FROM {{object}} GROUP BY 1 ORDER BY count(*) LIMIT 1

-- name: snapshot
-- inputs: refs
SELECT snapshot_id FROM {{refs}} WHERE name = 'main'

-- name: snapshot_column
-- inputs: has_rows, object, column, file
{{! Changes no value, as the column is new or the table empty, but makes a snapshot. }}
{{#has_rows}}
UPDATE {{object}} SET {{column}} = NULL WHERE "$path" = {{file}}
{{/has_rows}}
{{^has_rows}}
DELETE FROM {{object}}
{{/has_rows}}

-- name: survey
SELECT table_name, 0 FROM information_schema.tables WHERE table_schema = 'varve_work'
UNION ALL
SELECT NULL, CAST(round(to_unixtime(current_timestamp(3)) * 1000) AS BIGINT)

-- name: write_entry
-- inputs: object, kind, about, statement
CREATE OR REPLACE VIEW {{object}} SECURITY INVOKER AS
SELECT {{kind}} AS kind, {{about}} AS about, {{statement}} AS statement
