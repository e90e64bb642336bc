-- What `varve sql` prints around the plan of a load, and the steps that only a printed load has.
-- What varve would keep in C is in the work table `this`, which has one row.

-- name: header
-- inputs: table_comment, engine_title, version
-- The type 2 history of {{table_comment}}, for {{engine_title}}. Printed by varve {{version}}.
--
-- Readers use the views. Every version is kept in varve_store, and every load is logged in
-- varve_meta.loads. Times are in UTC. This SQL needs nothing of varve's to run.
--
{{>script/usage}}

-- name: setup_title
-- =================================================================================================
-- Setup: the tables and the views. Running it again changes nothing.
-- =================================================================================================

-- name: setup
-- inputs: body
{{body}}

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

-- name: create_stage
-- inputs: stage_table, staged(name, type)
-- The stage: fill it with one delivery. A load only reads it.
CREATE TABLE {{stage_table}} (
{{#staged}}
    {{name}} {{type}}{{^last}},{{/last}}
{{/staged}}
)

-- name: create_delivery
-- inputs: delivery_table, text_type
-- The parameters of the next load: one row, which that load takes away.
CREATE TABLE {{delivery_table}} (
    delivered_at TIMESTAMP(6),  -- the time for which the stage speaks, in UTC
    source {{text_type}},  -- a label for the log and for _source
    max_deletes BIGINT  -- how many keys may go, or NULL for the table's own limit
)

-- name: load_title
-- inputs: mode
-- =================================================================================================
-- The load of one delivery, in the mode {{mode}}.
-- =================================================================================================

-- name: load
-- inputs: body
{{body}}

-- name: input
-- inputs: text_type, key(column), has_row_times, sequenced, required(column, label), marked,
--         columns(is_retired, name, type, column), time_column, sequence_column, marker(is_text, name, type,
--         marker_values(value)), stage_table, batched, batch_column
-- makes: input
{{! The stage table in the shape of a load's input. }}
SELECT typed.*, 0 AS _part, CAST(NULL AS BIGINT) AS _line, CAST(NULL AS {{text_type}}) AS _record,
       CASE WHEN {{#key}}{{column}} IS NULL{{^last}} AND {{/last}}{{/key}} THEN 'the key is empty'
{{#has_row_times}}
            WHEN _row_time IS NULL THEN 'the time is empty'
{{/has_row_times}}
{{#batched}}
            WHEN _batch_time IS NULL THEN 'the time of the batch is empty'
{{/batched}}
{{#sequenced}}
            WHEN _sequence IS NULL THEN 'the sequence number is empty'
{{/sequenced}}
{{#required}}
            WHEN {{column}} IS NULL{{#marked}} AND _deleted = FALSE{{/marked}} THEN {{label}} || ' is empty, but it is required'
{{/required}}
            {{>script/odd_key}}
            {{>script/odd_json}}
       END AS _problem
FROM (
    SELECT
{{#columns}}
        CAST({{#is_retired}}NULL{{/is_retired}}{{^is_retired}}s.{{name}}{{/is_retired}} AS {{type}}) AS {{column}},
{{/columns}}
{{#has_row_times}}
        CAST(s.{{time_column}} AS TIMESTAMP(6)) AS _row_time,
{{/has_row_times}}
{{#batched}}
        CAST(s.{{batch_column}} AS TIMESTAMP(6)) AS _batch_time,
{{/batched}}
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

-- name: odd_json
{{! Further cases of _problem, where text that is no JSON would break the views. }}

-- name: batches
-- inputs: stage
-- makes: batches
-- The deliveries that the stage holds. An empty stage is one, for the time that was given.
SELECT delivered_at, {{>script/on_grain}} AS stated_at
FROM (
    SELECT DISTINCT _delivered_at AS delivered_at FROM {{stage}} WHERE _delivered_at IS NOT NULL
    UNION ALL
    SELECT delivered_at FROM {{>script/delivery}} given WHERE NOT EXISTS (SELECT 1 FROM {{stage}})
) times

-- name: times
-- inputs: batched, batches, this
{{! The table with a delivered_at and a stated_at for each delivery of the load. }}
{{#batched}}{{batches}}{{/batched}}{{^batched}}{{this}}{{/batched}}

-- name: on_grain
-- inputs: by_day
{{#by_day}}CAST(CAST(delivered_at AS DATE) AS TIMESTAMP(6)){{/by_day}}{{^by_day}}delivered_at{{/by_day}}

-- name: this
-- inputs: stage, table_name, has_row_times, batched, batches
-- makes: this
-- What the steps below need to know of this load.
SELECT ({{>log/next_load}}) AS load_id,
       p.delivered_at, p.stated_at, p.source, p.max_deletes,
       (SELECT COUNT(*) FROM {{stage}}) AS row_count,
       (SELECT COALESCE(MAX(last_row_id), 0) FROM varve_meta.loads WHERE table_name = {{table_name}}) AS last_row_id,
       ({{>coverage/last_key_id}}) AS last_key_id,
{{#has_row_times}}
       (SELECT MAX(past.stated_at) FROM (
            {{>coverage/standing}}
        ) past
        WHERE past.mode NOT IN ('delta', 'window')
          AND past.stated_at < (SELECT MIN(delivered_at) FROM {{#batched}}{{batches}}{{/batched}}{{^batched}}{{>script/delivery}}{{/batched}} given)) AS previous_full,
{{/has_row_times}}
       CASE WHEN p.stated_at <= (SELECT MAX(latest_at) FROM varve_meta.loads WHERE table_name = {{table_name}} AND mode <> 'undo')
            THEN 0 ELSE 1 END AS is_newest
FROM (
{{#batched}}
    SELECT (SELECT MAX(delivered_at) FROM {{batches}}) AS delivered_at, (SELECT MAX(stated_at) FROM {{batches}}) AS stated_at,
{{/batched}}
{{^batched}}
    SELECT delivered_at, {{>script/on_grain}} AS stated_at,
{{/batched}}
           COALESCE(source, 'stage'){{>script/collation}} AS source, max_deletes
    FROM {{>script/delivery}} given
) p

-- name: span
-- inputs: is_full, first_at, at, stage, previous_full
-- makes: span
-- The times of which the rows speak.
{{#is_full}}
SELECT COALESCE(MIN(_row_time), {{first_at}}) AS earliest_at, {{at}} AS latest_at
FROM {{stage}}
WHERE _delivered_at = {{first_at}} AND _row_time < _delivered_at
  AND ({{previous_full}} IS NULL OR _row_time > {{previous_full}})
{{/is_full}}
{{^is_full}}
SELECT COALESCE(MIN(_row_time), {{at}}) AS earliest_at, COALESCE(MAX(_row_time), {{at}}) AS latest_at
FROM {{stage}}
{{/is_full}}

-- name: late
-- inputs: this, counts
-- makes: statements
-- A late delivery, a correction or an overwritten value restates the keys that it concerns.
-- For any other, this table stays empty, and the restatement finds nothing to do.
SELECT * FROM (
    {{>diff/as_statements}}
) stated
WHERE EXISTS (SELECT 1 FROM {{this}}, {{counts}} WHERE is_newest = 0 OR refreshed > 0)

-- name: leave_to_restatement
-- inputs: difference, statements
-- Only the newest delivery is written by closing and opening versions.
DELETE FROM {{difference}} WHERE EXISTS (SELECT 1 FROM {{statements}})

-- name: batch_effects
-- inputs: points, batches, versions, old, wanted
-- makes: effects
-- For each batch: how many keys it removes, and how many were alive before it. The history that this
-- load is about to write is the stored one, less the old versions, plus the wanted ones.
WITH spans AS (
    SELECT _valid_from, _valid_to, 1 AS _weight FROM {{versions}} WHERE _retired IS NULL
    UNION ALL
    SELECT _valid_from, _valid_to, -1 FROM {{old}}
    UNION ALL
    SELECT _valid_from, _valid_to, 1 FROM {{wanted}}
),
steps AS (
    SELECT _at, SUM(_step) AS _step
    FROM (
        SELECT _valid_from AS _at, _weight AS _step FROM spans
        UNION ALL
        SELECT _valid_to, -_weight FROM spans WHERE _valid_to IS NOT NULL
        UNION ALL
        SELECT stated_at, 0 FROM {{batches}}
    ) each_step
    GROUP BY _at
)
SELECT e._at, e.removed, a._after - e.added + e.removed AS alive
FROM (
    SELECT _at, COUNT(CASE WHEN _was_present = TRUE AND _present = FALSE THEN 1 END) AS removed,
           COUNT(CASE WHEN _was_present = FALSE AND _present = TRUE THEN 1 END) AS added
    FROM {{points}}
    WHERE _is_new = TRUE AND _at IN (SELECT stated_at FROM {{batches}})
    GROUP BY _at
) e
JOIN (SELECT _at, SUM(_step) OVER (ORDER BY _at ROWS UNBOUNDED PRECEDING) AS _after FROM steps) a ON a._at = e._at

-- name: take_delivery
-- inputs: delivery_table, this
-- The parameters are used up, so that the next delivery cannot get this one's time.
DELETE FROM {{delivery_table}} WHERE EXISTS (SELECT 1 FROM {{this}})

-- name: make
{{>engine/make_work_table}}

-- name: drop
{{>engine/drop_work_table}}

-- name: delivered_at
(SELECT delivered_at FROM {{>script/delivery}} p)

-- name: delivery
-- inputs: delivery_table
{{delivery_table}}

-- name: applied
-- inputs: table_name
SELECT definition FROM varve_meta.models
WHERE kind = 'table' AND name = {{table_name}}
  AND revision = (SELECT MAX(revision) FROM varve_meta.models WHERE kind = 'table' AND name = {{table_name}})

-- name: standing
-- inputs: table_name
{{! The table's deliveries that no undo or overwrite has withdrawn. }}
SELECT * FROM varve_meta.loads
WHERE table_name = {{table_name}} AND undone_by IS NULL
  AND load_id IN (SELECT load_id FROM varve_meta.deliveries)

-- name: user
current_user

-- name: any_order
{{! What a window needs in order to number rows as they come. }}

-- name: exactly
{{! Follows a value, where a dialect must be told to compare it exactly. }}

-- name: collation
{{! The same for what is always text. }}

-- name: odd_key
{{! A dialect that cannot match some keys exactly names them here, as WHEN ... THEN reason. }}
