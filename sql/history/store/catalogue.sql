-- The catalogue, varve_meta: reading it, making it, and recording a definition. Its tables are part
-- of the stored format.

-- name: exists
-- inputs: name
{{! 1 if varve_meta has a table of that name, else 0. }}
SELECT count(*)
FROM information_schema.tables
WHERE table_schema = 'varve_meta' AND table_name = {{name}}

-- name: format
SELECT version FROM varve_meta.format

-- name: definitions
{{! The applied model: the latest revision of each name, unless it was removed. }}
SELECT kind, name, definition
FROM (
    SELECT kind, name, definition,
           row_number() OVER (PARTITION BY kind, name ORDER BY revision DESC) AS age
    FROM varve_meta.models
) AS revisions
WHERE age = 1 AND definition <> ''
ORDER BY kind, name{{>common/text_by_bytes}}

-- name: create_schema
-- inputs: schema
CREATE SCHEMA IF NOT EXISTS {{schema}}

-- name: create_format
-- inputs: format_version
-- One row: the version of the layout of varve_meta and varve_store.
CREATE TABLE varve_meta.format AS
SELECT CAST({{format_version}} AS BIGINT) AS version

-- name: create_objects
-- Every version of every table, view, index and macro outside varve_meta. Rows are only added.
CREATE TABLE varve_meta.objects (
    schema_name VARCHAR NOT NULL,
    name VARCHAR NOT NULL,
    version BIGINT NOT NULL,  -- 1, 2, ... per name, whatever its kind
    kind VARCHAR NOT NULL,
    change VARCHAR NOT NULL,  -- created, changed or dropped
    recorded_at TIMESTAMP(6) NOT NULL,
    definition VARCHAR  -- NULL where it was dropped
)

-- name: create_models
-- Every definition that was ever applied. Rows are only added; a name's highest revision applies.
CREATE TABLE varve_meta.models (
    kind VARCHAR NOT NULL,  -- table, contract or view
    name VARCHAR NOT NULL,
    revision BIGINT NOT NULL,
    applied_at TIMESTAMP(6) NOT NULL,
    definition VARCHAR NOT NULL,  -- JSON; empty once it is removed
    rehashed_after BIGINT   -- where applying it recomputed _hash: the latest load at that time
)

-- name: create_loads
-- One row per load, undo or other entry of the log.
CREATE TABLE varve_meta.loads (
    load_id BIGINT NOT NULL,
    table_name VARCHAR NOT NULL,
    mode VARCHAR NOT NULL,        -- full, delta, reload, overwrite, import, undo, or a repair
    delivered_at TIMESTAMP(6),    -- of its last delivery; for an undo, of the load that it withdrew
    stated_at TIMESTAMP(6),       -- the same on the table's grain: where the counts compare
    loaded_at TIMESTAMP(6) NOT NULL,
    user_name VARCHAR,
    source VARCHAR,
    digest VARCHAR,
    entity VARCHAR,
    delivery VARCHAR,
    contract BIGINT,
    row_count BIGINT,
    added BIGINT,
    changed BIGINT,
    removed BIGINT,
    duplicates BIGINT,
    rejected BIGINT,
    suppressed BIGINT,
    undone_by BIGINT,
    undoes BIGINT,
    compared_with BIGINT,         -- the counts compare the table as known then and at load_id
    earliest_at TIMESTAMP(6),     -- the span of its statements
    latest_at TIMESTAMP(6),
    has_row_times BOOLEAN,
    ends_with_line_end BOOLEAN,
    column_numbers VARCHAR,       -- of the columns that it brought
    flags VARCHAR,                -- with digest and rules, these tell a repeat
    rules VARCHAR,
    watermark VARCHAR,            -- where the next delta of a database source starts
    last_row_id BIGINT,           -- the highest _row_id given out so far
    versions BIGINT,              -- how many it began, at any time
    roles VARCHAR,                -- JSON: the columns that steered it
    inferences VARCHAR,           -- JSON: what it settled about each column's spelling or type
    parts VARCHAR,                -- JSON: the name and digests of each file
    named_at TIMESTAMP(6)         -- the time that those names or mtimes spell, in no zone
)

-- name: create_deliveries
-- What each load spoke for, and when. A load with a batch column has many rows here.
CREATE TABLE varve_meta.deliveries (
    load_id BIGINT NOT NULL,
    table_name VARCHAR NOT NULL,
    delivered_at TIMESTAMP(6) NOT NULL,
    stated_at TIMESTAMP(6) NOT NULL,  -- delivered_at on the table's grain
    scope VARCHAR NOT NULL,           -- all, partitions, ranges or events
    spares_keys BOOLEAN NOT NULL      -- some keys are left out of the scope
)

-- name: create_snapshots
-- One row per snapshot: a place on both time axes, and the versions under which it is read.
CREATE TABLE varve_meta.snapshots (
    snapshot_id BIGINT NOT NULL,
    reporting_date DATE NOT NULL,
    entity VARCHAR,
    exposure_contract BIGINT,     -- with rules, NULL for the stored tables as they are
    rules BIGINT,
    functional_time TIMESTAMP(6) NOT NULL,
    technical_time TIMESTAMP(6) NOT NULL,
    known_at BIGINT NOT NULL      -- the warehouse's latest load at technical_time
)

-- name: create_snapshot_tables
-- What each table of a snapshot returned when it was made.
CREATE TABLE varve_meta.snapshot_tables (
    snapshot_id BIGINT NOT NULL,
    table_name VARCHAR NOT NULL,
    row_count BIGINT NOT NULL,
    digest VARCHAR NOT NULL
)

-- name: create_snapshot_sources
-- The last delivery of each stored table and entity that a table of a snapshot reads.
CREATE TABLE varve_meta.snapshot_sources (
    snapshot_id BIGINT NOT NULL,
    table_name VARCHAR NOT NULL,
    source_table VARCHAR NOT NULL,
    entity VARCHAR,
    load_id BIGINT,               -- with the rest, NULL if nothing had been delivered
    delivered_at TIMESTAMP(6),
    delivery VARCHAR,
    contract BIGINT
)

-- name: create_snapshot_columns
-- The columns of a snapshot that has no contract to fix them.
CREATE TABLE varve_meta.snapshot_columns (
    snapshot_id BIGINT NOT NULL,
    table_name VARCHAR NOT NULL,
    place BIGINT NOT NULL,
    column_name VARCHAR NOT NULL,
    stored_name VARCHAR NOT NULL
)

-- name: create_purges
-- The erasures, prunes, rebuilds and drops whose values are out of the tables' files. Rows are only added.
CREATE TABLE varve_meta.purges (
    load_id BIGINT NOT NULL,
    purged_at TIMESTAMP(6) NOT NULL,
    is_whole BOOLEAN NOT NULL  -- they are out of the engine's statistics too
)

-- name: create_snapshot_erasures
-- Each time that an erasure changed a table of a snapshot.
CREATE TABLE varve_meta.snapshot_erasures (
    snapshot_id BIGINT NOT NULL,
    table_name VARCHAR NOT NULL,
    erased_at TIMESTAMP(6) NOT NULL,
    row_count BIGINT NOT NULL  -- until then
)

-- name: revision
-- inputs: has_runs
{{! The times tell apart two warehouses that have come equally far, as after a restore. }}
SELECT *
FROM (SELECT max(load_id) AS loads, max(loaded_at) AS loaded_at FROM varve_meta.loads) AS l
CROSS JOIN (SELECT count(*) AS models, max(applied_at) AS applied_at FROM varve_meta.models) AS m
CROSS JOIN (SELECT count(*) AS objects, max(recorded_at) AS recorded_at FROM varve_meta.objects) AS o
CROSS JOIN (SELECT count(*) AS snapshots, max(technical_time) AS made_at FROM varve_meta.snapshots) AS s
{{#has_runs}}
CROSS JOIN (SELECT max(entry_id) AS runs, max(started_at) AS started_at FROM varve_meta.runs) AS r
{{/has_runs}}

-- name: save
-- inputs: rehashed, kind, name, now, definition
{{! Adds the next revision of a definition. }}
INSERT INTO varve_meta.models (kind, name, revision, applied_at, definition{{#rehashed}}, rehashed_after{{/rehashed}})
SELECT {{kind}}, {{name}}, coalesce(max(revision), 0) + 1, {{now}}, {{definition}}
{{#rehashed}}
     , (SELECT max(load_id) FROM varve_meta.loads)
{{/rehashed}}
FROM varve_meta.models
WHERE kind = {{kind}} AND name = {{name}}

-- name: save
-- dialect: any/script
-- inputs: kind, name, definition
-- Record the table's definition, so that varve can read and load it too.
INSERT INTO varve_meta.models (kind, name, revision, applied_at, definition)
SELECT {{kind}}, {{name}}, 1, {{>script/now}}, definition
FROM (VALUES ({{definition}})) AS printed (definition)
WHERE NOT EXISTS (SELECT 1 FROM varve_meta.models WHERE kind = {{kind}} AND name = {{name}})
