-- What DuckDB's driver runs itself: opening, work tables, transactions, fetching, closing, the
-- scrub after an erasure, copies, and Parquet output.
-- dialect: duckdb

-- name: set_zone
SET GLOBAL TimeZone = 'UTC'

-- name: set_calendar
{{! The default follows the locale, and may be the Buddhist or Japanese one. }}
SET GLOBAL Calendar = 'gregorian'

-- name: attach
-- inputs: path
{{! A fixed name, so that the file's stem never clashes with a schema. }}
ATTACH {{path}} AS varve_warehouse (TYPE duckdb, {{>engine/storage_version}})

-- name: attach_read_only
-- inputs: path
ATTACH {{path}} AS varve_warehouse (TYPE duckdb, READ_ONLY)

-- name: detach
DETACH varve_warehouse

-- name: touch
{{! Changes nothing. DuckDB cuts an unfinished commit off its log only when it next writes to it. }}
BEGIN TRANSACTION;
CREATE SCHEMA varve_warehouse.varve_recovery;
DROP SCHEMA varve_warehouse.varve_recovery;
COMMIT

-- name: read_ahead
{{! With the usual 1 MB, the engine's threads mostly wait for the reader of a stream, and it for them. }}
SET streaming_buffer_size = '32MB'

-- name: use_warehouse
USE varve_warehouse

-- name: detach_default
{{! Its name would clash with a schema called "memory". }}
DETACH memory

-- name: begin
{{! The transaction before may have been tuned. }}
RESET threads;
RESET max_vacuum_tasks;
RESET disabled_compression_methods;
BEGIN TRANSACTION

-- name: make_work_table
-- inputs: table, query
CREATE OR REPLACE TEMP TABLE {{table}} AS
{{query}}

-- name: drop_work_table
-- inputs: table
DROP TABLE IF EXISTS temp.main.{{table}}

-- name: probe
{{! Fails in an aborted transaction, and ends the stream before it. }}
SELECT 1

-- name: commit
COMMIT

-- name: rollback
ROLLBACK

-- name: parse_query
-- inputs: query
{{! Parses without binding, which for some statements already writes. Only a SELECT serialises. }}
SELECT tree ->> 'error_type', tree ->> 'error_message', json_array_length(tree, 'statements')
FROM (SELECT json_serialize_sql({{query}}) AS tree)

-- name: cast_columns
-- inputs: columns(is_kept, column, type), query
{{! Turns the types that values.c cannot print into ones that it can. }}
SELECT
  {{#columns}}
  {{#is_kept}}{{column}}{{/is_kept}}
  {{^is_kept}}CAST({{column}} AS {{type}}){{/is_kept}}{{^last}},{{/last}}
  {{/columns}}
FROM query({{query}}) AS given ({{#columns}}{{column}}{{^last}}, {{/last}}{{/columns}})

-- name: count_objects
{{! A warehouse without any is removed again. }}
SELECT count(*)
FROM (
  SELECT database_name, internal FROM duckdb_schemas()
  UNION ALL
  SELECT database_name, internal FROM duckdb_tables()
  UNION ALL
  SELECT database_name, internal FROM duckdb_views()
)
WHERE database_name = 'varve_warehouse' AND NOT internal

-- name: skip_fsst
SET GLOBAL disabled_compression_methods = 'fsst'

-- name: checkpoint
FORCE CHECKPOINT varve_warehouse

-- name: blocks
SELECT total_blocks, free_blocks, path
FROM pragma_database_size() JOIN duckdb_databases() USING (database_name)
WHERE database_name = 'varve_warehouse'

-- name: tables_by_dependence
{{! One JSON list of schema and table pairs, each after those it refers to. NULL without foreign keys. }}
WITH RECURSIVE refers AS (
    SELECT schema_name, table_name, referenced_table
    FROM duckdb_constraints()
    WHERE database_name = 'varve_warehouse' AND constraint_type = 'FOREIGN KEY'
        AND lower(referenced_table) <> lower(table_name)
), depths AS (
    SELECT schema_name, table_name, 0 AS depth
    FROM duckdb_tables()
    WHERE database_name = 'varve_warehouse'
    UNION
    SELECT r.schema_name, r.table_name, d.depth + 1
    FROM refers r
    JOIN depths d ON d.schema_name = r.schema_name AND lower(d.table_name) = lower(r.referenced_table)
)
SELECT to_json(list([schema_name, table_name] ORDER BY depth))
FROM (SELECT schema_name, table_name, max(depth) AS depth FROM depths GROUP BY ALL)
WHERE EXISTS (FROM refers)

-- name: checksum
-- inputs: query
SELECT count(*), CAST(coalesce(sum(hash(*COLUMNS(*))), 0) % 9223372036854775807 AS BIGINT)
FROM (
{{query}}
)

-- name: copy_warehouse
-- inputs: path
SET preserve_insertion_order = true;
ATTACH {{path}} AS varve_copy (TYPE duckdb, {{>engine/storage_version}});
COPY FROM DATABASE varve_warehouse TO varve_copy;
CHECKPOINT varve_copy;
DETACH varve_copy

-- name: copy_by_table
-- inputs: path, tables(schema, table)
SET preserve_insertion_order = true;
ATTACH {{path}} AS varve_copy (TYPE duckdb, {{>engine/storage_version}});
COPY FROM DATABASE varve_warehouse TO varve_copy (SCHEMA);
{{#tables}}
INSERT INTO varve_copy.{{schema}}.{{table}} FROM varve_warehouse.{{schema}}.{{table}};
{{/tables}}
CHECKPOINT varve_copy;
DETACH varve_copy

-- name: create_cells
-- inputs: columns(column)
CREATE OR REPLACE TEMP TABLE cells ({{#columns}}{{column}} VARCHAR{{^last}}, {{/last}}{{/columns}})

-- name: scan_whole
{{! The C API's scan of an Arrow stream ignores the columns and filters that the optimizer pushes
    down to it, and would then give one column for another. }}
PRAGMA disable_optimizer

-- name: scale_of_cells
-- inputs: cell
{{! The most decimals among a column's numbers, or -1 if no decimal of that scale holds them all. }}
SELECT CASE WHEN count(*) = 0 THEN 0
            WHEN bool_and(is_plain) AND max(digits) + max(decimals) <= 38 THEN max(decimals)
            ELSE -1 END
FROM (
  SELECT regexp_full_match({{cell}}, '-?[0-9]+(\.[0-9]+)?') AS is_plain,
         length(ltrim(split_part({{cell}}, '.', 1), '-0')) AS digits,
         length(split_part({{cell}}, '.', 2)) AS decimals
  FROM cells
  WHERE {{cell}} IS NOT NULL
)

-- name: write_parquet
-- inputs: path
COPY ({{>transfer/typed_cells}}) TO {{path}} (FORMAT parquet, USE_TMP_FILE false)

-- name: storage_version
{{! Pinned, so that a newer DuckDB does not lock older ones out. }}
STORAGE_VERSION 'v1.2.0'
