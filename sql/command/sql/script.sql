-- name: add_delivery
-- inputs: table_name, scope, this
{{! coverage/add_deliveries and log/append list VALUES, among which Trino takes no subquery. }}
-- Record when the load speaks, and for which keys.
INSERT INTO varve_meta.deliveries (load_id, table_name, delivered_at, stated_at, scope, spares_keys)
SELECT load_id, {{table_name}}, delivered_at, stated_at, {{scope}}, FALSE
FROM {{this}}

-- name: any_order
{{! What a window needs in order to number rows as they come. }}

-- name: append
-- inputs: table_name, mode, stage, earliest_at, latest_at, has_row_times, column_numbers, versions,
--         load, this, counts
-- Log what was done.
INSERT INTO varve_meta.loads (
    load_id, table_name, mode, delivered_at, stated_at, loaded_at, user_name, source,
    row_count, added, changed, removed, duplicates, rejected, suppressed,
    compared_with, earliest_at, latest_at, has_row_times, ends_with_line_end, column_numbers,
    last_row_id, versions)
SELECT load_id, {{table_name}}, {{mode}}, delivered_at, stated_at, {{>script/now}}, {{>script/user}}, source,
       row_count, added, changed, removed, row_count - (SELECT COUNT(*) FROM {{stage}}), 0, 0,
       load_id - 1, {{earliest_at}}, {{latest_at}}, {{has_row_times}}, FALSE, {{column_numbers}},
       last_row_id + (SELECT COUNT(*) FROM {{versions}} WHERE _created = {{load}}),
       (SELECT COUNT(*) FROM {{versions}} WHERE _created = {{load}} AND _load = {{load}})
FROM {{this}}, {{counts}}

-- name: applied
-- inputs: table_name
SELECT definition FROM varve_meta.models
WHERE kind = 'table' AND name = {{table_name}}
  AND revision = (SELECT MAX(revision) FROM varve_meta.models WHERE kind = 'table' AND name = {{table_name}})

-- name: counts
-- makes: counts
-- Count the difference.
SELECT * FROM (
    {{>load/count_difference}}
) counted (added, changed, removed, refreshed)

-- name: create_delivery
-- inputs: delivery_table, text_type
-- The parameters of the next load: one row, which that load takes away.
CREATE TABLE {{delivery_table}} (
    delivered_at TIMESTAMP(6),  -- the time for which the stage speaks, in UTC
    source {{text_type}},  -- a label for the log and for _source
    max_deletes BIGINT  -- how many keys may go, or NULL for the table's own limit
)

-- name: create_stage
-- inputs: stage_table, staged(name, type)
-- The stage: fill it with one delivery. A load only reads it.
CREATE TABLE {{stage_table}} (
{{#staged}}
    {{name}} {{type}}{{^last}},{{/last}}
{{/staged}}
)

-- name: delivered_at
(SELECT delivered_at FROM {{>script/delivery}} p)

-- name: delivery
-- inputs: delivery_table
{{delivery_table}}

-- name: drop
{{>engine/drop_work_table}}

-- name: exactly
{{! Follows a value, where a dialect must be told to compare it exactly. }}

-- name: header
-- inputs: table_comment, engine_title, version
-- The type 2 history of {{table_comment}}, for {{engine_title}}. Printed by varve {{version}}.
--
-- Readers use the views. Every version is kept in varve_store, and every load is logged in
-- varve_meta.loads. Times are in UTC. This SQL needs nothing of varve's to run.
--
{{>script/usage}}

-- name: input
-- inputs: text_type, key(column), has_row_times, sequenced, required(column, label), marked,
--         columns(name, type, column), time_column, sequence_column, marker(is_text, name, type,
--         marker_values(value, type)), stage_table
{{! The stage table in the shape of src/read/input.h. }}
(
    SELECT typed.*, 0 AS _part, CAST(NULL AS BIGINT) AS _line, CAST(NULL AS {{text_type}}) AS _record,
           CASE WHEN {{#key}}{{column}} IS NULL{{^last}} AND {{/last}}{{/key}} THEN 'the key is empty'
{{#has_row_times}}
                WHEN _row_time IS NULL THEN 'the time is empty'
{{/has_row_times}}
{{#sequenced}}
                WHEN _sequence IS NULL THEN 'the sequence number is empty'
{{/sequenced}}
{{#required}}
                WHEN {{column}} IS NULL{{#marked}} AND _deleted = FALSE{{/marked}} THEN {{label}} || ' is empty, but it is required'
{{/required}}
                {{>script/odd_key}}
           END AS _problem
    FROM (
        SELECT
{{#columns}}
            CAST(s.{{name}} AS {{type}}) AS {{column}},
{{/columns}}
{{#has_row_times}}
            CAST(s.{{time_column}} AS TIMESTAMP(6)) AS _row_time,
{{/has_row_times}}
{{#sequenced}}
            CAST(s.{{sequence_column}} AS DECIMAL(38, 9)) AS _sequence,
{{/sequenced}}
{{#marker}}
            CASE WHEN {{#is_text}}COALESCE(TRIM(CAST(s.{{name}} AS {{type}})), ''){{/is_text}}{{^is_text}}CAST(s.{{name}} AS {{type}}){{/is_text}}{{>script/exactly}}
                      IN ({{#marker_values}}CAST({{value}} AS {{type}}){{^last}}, {{/last}}{{/marker_values}})
                 THEN TRUE ELSE FALSE END AS _deleted,
{{/marker}}
            ROW_NUMBER() OVER ({{>script/any_order}}) AS _place
        FROM {{stage_table}} s
    ) typed
)

-- name: known_keys
-- inputs: stage, keys, match
{{! Stands in for `keyed` until the delivery's new keys have their ids. }}
(SELECT k._key_id FROM {{stage}} s JOIN {{keys}} k ON k.{{match}} = s.{{match}}) known

-- name: late
-- inputs: news
-- makes: statements
-- A late delivery, a correction or an overwritten value restates the keys that it concerns.
-- For any other, this table stays empty, and the steps up to the log find nothing to do.
SELECT * FROM (
    {{>load/difference_statements}}
) stated
WHERE NOT EXISTS (SELECT 1 FROM {{news}})

-- name: load
-- inputs: body
{{body}}

-- name: load_title
-- inputs: mode
-- =================================================================================================
-- The load of one delivery, in the mode {{mode}}.
-- =================================================================================================

-- name: make
{{>engine/make_work_table}}

-- name: news
-- inputs: difference, this, counts
-- makes: news
-- The newest delivery only closes and opens versions. For any other, this table stays empty.
SELECT * FROM {{difference}}
WHERE EXISTS (SELECT 1 FROM {{this}}, {{counts}} WHERE is_newest = 1 AND refreshed = 0)

-- name: next_load
{{>log/next_load}}

-- name: odd_key
{{! A dialect that cannot match some keys exactly names them here, as WHEN ... THEN reason. }}

-- name: redefine
-- inputs: redefines, printed_definition, table_name, given_definition
{{#redefines}}
-- In the warehouse that it was printed from, record what this SQL makes of the table.
INSERT INTO varve_meta.models (kind, name, revision, applied_at, definition)
SELECT kind, name, revision + 1, {{>script/now}}, {{printed_definition}}
FROM varve_meta.models
WHERE kind = 'table' AND name = {{table_name}} AND definition = {{given_definition}}
  AND revision = (SELECT MAX(revision) FROM varve_meta.models WHERE kind = 'table' AND name = {{table_name}})
{{/redefines}}

-- name: setup
-- inputs: body
{{body}}

-- name: setup_title
-- =================================================================================================
-- Setup: the tables and the views. Running it again changes nothing.
-- =================================================================================================

-- name: span
-- inputs: is_full, at, stage, previous_full
-- makes: span
-- The times of which the rows speak.
{{#is_full}}
SELECT COALESCE(MIN(_row_time), {{at}}) AS earliest_at, {{at}} AS latest_at
FROM {{stage}}
WHERE _row_time < {{at}} AND ({{previous_full}} IS NULL OR _row_time > {{previous_full}})
{{/is_full}}
{{^is_full}}
SELECT COALESCE(MIN(_row_time), {{at}}) AS earliest_at, COALESCE(MAX(_row_time), {{at}}) AS latest_at
FROM {{stage}}
{{/is_full}}

-- name: stage
-- makes: stage
{{>load/stage}}

-- name: staged_partitions
-- inputs: load, stage
{{! Stands in for `partitions` until the delivery's are recorded. }}
(SELECT DISTINCT {{load}} AS _load, {{>hash/partition}} AS _partition FROM {{stage}} s) staged

-- name: standing
-- inputs: table_name
{{! The table's deliveries that no undo or overwrite has withdrawn. }}
SELECT * FROM varve_meta.loads
WHERE table_name = {{table_name}} AND undone_by IS NULL
  AND load_id IN (SELECT load_id FROM varve_meta.deliveries)

-- name: take_delivery
-- inputs: delivery_table, this
-- The parameters are used up, so that the next delivery cannot get this one's time.
DELETE FROM {{delivery_table}} WHERE EXISTS (SELECT 1 FROM {{this}})

-- name: this
-- inputs: stage, table_name, has_row_times, by_day
-- makes: this
-- What the steps below need to know of this load.
SELECT ({{>script/next_load}}) AS load_id,
       p.delivered_at, p.stated_at, p.source, p.max_deletes,
       (SELECT COUNT(*) FROM {{stage}}) AS row_count,
       (SELECT COALESCE(MAX(last_row_id), 0) FROM varve_meta.loads WHERE table_name = {{table_name}}) AS last_row_id,
{{#has_row_times}}
       (SELECT MAX(l.stated_at) FROM (
            {{>script/standing}}
        ) l, {{>script/delivery}} d WHERE l.mode <> 'delta' AND l.stated_at < d.delivered_at) AS previous_full,
{{/has_row_times}}
       CASE WHEN p.stated_at <= (SELECT MAX(latest_at) FROM varve_meta.loads WHERE table_name = {{table_name}} AND mode <> 'undo')
            THEN 0 ELSE 1 END AS is_newest
FROM (
    SELECT delivered_at, {{#by_day}}CAST(CAST(delivered_at AS DATE) AS TIMESTAMP(6)){{/by_day}}{{^by_day}}delivered_at{{/by_day}} AS stated_at,
           COALESCE(source, 'stage') AS source, max_deletes
    FROM {{>script/delivery}} given
) p

-- name: user
current_user
