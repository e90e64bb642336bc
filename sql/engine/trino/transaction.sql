-- A transaction, made of single statements (docs/internals/storage.md). In order: listings and the
-- lock; the record; marks and gates; drafts; publishing; recovery; and reading.
-- dialect: trino

-- name: list_own
{{! The tables and views in varve's own schemas, and the coordinator's time. }}
SELECT table_schema, table_name, IF(table_type = 'VIEW', 1, 0)
FROM information_schema.tables
WHERE table_schema IN ('varve_meta', 'varve_store', 'varve_work')
UNION ALL
SELECT NULL, NULL, CAST(round(to_unixtime(current_timestamp(3)) * 1000) AS BIGINT)
ORDER BY 2

-- name: list
-- inputs: schema
SELECT table_schema, table_name, IF(table_type = 'VIEW', 1, 0)
FROM information_schema.tables
WHERE table_schema = {{schema}}

-- name: count_schemas
-- inputs: schema
SELECT count(*) FROM information_schema.schemata WHERE schema_name = {{schema}}

-- name: drop_schema
-- inputs: schema
DROP SCHEMA IF EXISTS {{schema}}

-- name: drop
-- inputs: is_view, object
DROP {{#is_view}}VIEW{{/is_view}}{{^is_view}}TABLE{{/is_view}} IF EXISTS {{object}}

-- name: read_lock
-- inputs: catalog, name
SELECT comment FROM system.metadata.table_comments
WHERE catalog_name = lower({{catalog}}) AND schema_name = 'varve_work' AND table_name = {{name}}

-- name: create_lock
-- inputs: object, comment
CREATE OR REPLACE VIEW {{object}} COMMENT {{comment}} AS SELECT TRUE AS locked

-- name: renew_lock
-- inputs: object, comment
{{! Unlike replacing the view, this fails once another writer has dropped it. }}
COMMENT ON VIEW {{object}} IS {{comment}}

-- name: save
-- inputs: object, load, changes
CREATE VIEW {{object}} SECURITY INVOKER AS
SELECT {{load}} AS load_id, CAST({{changes}} AS VARCHAR) AS changes

-- name: saved
-- inputs: object
SELECT load_id, changes FROM {{object}}

-- name: rename
-- inputs: is_view, source, object
{{! As a seal, it fails if another writer has swept the page away. }}
ALTER {{#is_view}}VIEW{{/is_view}}{{^is_view}}TABLE{{/is_view}} {{source}} RENAME TO {{object}}

-- name: last_load
-- inputs: log
SELECT COALESCE(MAX(load_id), 0) FROM {{log}}

-- name: shape
-- inputs: object
SELECT * FROM {{object}} LIMIT 0

-- name: logged_versions
-- inputs: log, columns(is_end, is_mark, column), versions
{{! Trino fixes each table's snapshot where it first meets it. So the versions are never older than
    the log. }}
WITH logged AS (SELECT MAX(load_id) AS _logged FROM {{log}})
SELECT
{{#columns}}
    {{#is_end}}IF(_closed > _logged, NULL, _valid_to) AS {{/is_end}}{{!
  }}{{#is_mark}}IF({{column}} <= _logged, {{column}}) AS {{/is_mark}}{{column}}{{^last}},{{/last}}
{{/columns}}
FROM {{versions}} CROSS JOIN logged
WHERE _created <= _logged

-- name: gate
-- inputs: gate, query
CREATE OR REPLACE VIEW {{gate}} SECURITY INVOKER AS
{{query}}

-- name: open_gate
-- inputs: gate, object
CREATE OR REPLACE VIEW {{gate}} SECURITY INVOKER AS SELECT * FROM {{object}}

-- name: touch
-- inputs: object
{{! Changes no value, but makes a snapshot unless the table is empty. }}
UPDATE {{object}} SET _pinned = _pinned WHERE _row_id = (SELECT MAX(_row_id) FROM {{object}})

-- name: clear_marks
-- inputs: object, load
{{! Only an open version is ever closed, and only a standing one retired. }}
MERGE INTO {{object}} v
USING (VALUES 1) AS once (_once)
ON v._created > {{load}} OR v._closed > {{load}} OR v._retired > {{load}}
WHEN MATCHED AND v._created > {{load}} THEN DELETE
WHEN MATCHED THEN UPDATE SET
    _valid_to = IF(v._closed > {{load}}, NULL, v._valid_to),
    _closed = IF(v._closed <= {{load}}, v._closed),
    _retired = IF(v._retired <= {{load}}, v._retired)

-- name: count_values
-- inputs: column, object
SELECT COUNT({{column}}) FROM {{object}}

-- name: drop_column
-- inputs: object, column
ALTER TABLE {{object}} DROP COLUMN {{column}}

-- name: draft
-- inputs: draft, rows, is_empty
CREATE TABLE {{draft}} AS SELECT * FROM {{rows}}{{#is_empty}} WITH NO DATA{{/is_empty}}

-- name: validate
EXPLAIN (TYPE VALIDATE)
{{>transaction/define}}

-- name: define
-- inputs: is_view, object, has_comment, comment, query
CREATE OR REPLACE {{#is_view}}VIEW{{/is_view}}{{^is_view}}TABLE{{/is_view}} {{object}}{{#has_comment}} COMMENT {{comment}}{{/has_comment}} AS
{{query}}

-- name: append
-- inputs: object, source, may_overlap
INSERT INTO {{object}} SELECT * FROM {{source}}{{#may_overlap}} EXCEPT SELECT * FROM {{object}}{{/may_overlap}}

-- name: show_table
-- inputs: object
SHOW CREATE TABLE {{object}}

-- name: swap
-- inputs: object, properties, source
{{! One statement, so that readers see the old rows or the new. A rename would leave a gap. }}
CREATE OR REPLACE TABLE {{object}}{{properties}} AS SELECT * FROM {{source}}

-- name: compact_log
ALTER TABLE varve_meta.loads EXECUTE optimize

-- name: running
-- inputs: source
{{! One that is finishing may be committing, which a kill would hide but not stop. }}
SELECT query_id, state = 'FINISHING' FROM system.runtime.queries
WHERE source = {{source}} AND state NOT IN ('FINISHED', 'FAILED')

-- name: kill
-- inputs: query
CALL system.runtime.kill_query({{query}}, 'varve is rolling this write back')

-- name: journal_entry
-- inputs: object
{{! Of format 1. The kind 3 restores a view, which may fail. }}
SELECT statement, kind = 3 FROM {{object}}

-- name: as_of
-- inputs: object, instant
{{object}} FOR TIMESTAMP AS OF TIMESTAMP {{instant}}

-- name: with_draft
-- inputs: object, may_overlap, source
SELECT * FROM {{object}} UNION {{^may_overlap}}ALL {{/may_overlap}}SELECT * FROM {{source}}

-- name: tables
-- inputs: changed(schema, name), present(schema, name, is_view)
{{! Stands for information_schema.tables, as the transaction has them. }}
SELECT * FROM information_schema.tables
WHERE table_schema <> 'varve_meta'
  AND table_schema || '.' || table_name NOT IN (''{{#changed}}, {{schema}} || '.' || {{name}}{{/changed}})
UNION ALL
SELECT current_catalog, table_schema, table_name, IF(is_view, 'VIEW', 'BASE TABLE')
FROM (VALUES ('', '', NULL){{#present}}, ({{schema}}, {{name}}, {{is_view}}){{/present}}) AS present (table_schema, table_name, is_view)
WHERE is_view IS NOT NULL
