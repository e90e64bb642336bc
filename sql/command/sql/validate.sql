-- The checks of a printed load. Each gives a column `problem`, and any row refuses the delivery.
-- dialect: any/script

-- name: other_table
-- inputs: definitions(definition)
-- Refuse a database in which the table has another definition.
SELECT 'the table has another definition here; print the SQL again with varve sql' AS problem
FROM (
    {{>script/applied}}
) applied
WHERE definition NOT IN ({{#definitions}}{{definition}}{{^last}}, {{/last}}{{/definitions}})

-- name: start
-- inputs: has_procedures, delivery_label, printed_definition, has_former, new_definition,
--         has_transactions
-- Refuse a load without a time, and one that was printed for another definition of the table.
{{#has_procedures}}
SELECT 'the delivery has no time; give delivered_at' AS problem
{{/has_procedures}}
{{^has_procedures}}
SELECT 'the delivery has no time; put one row into the table ' || {{delivery_label}} AS problem
{{/has_procedures}}
FROM (SELECT COUNT(*) AS given, COUNT(delivered_at) AS timed FROM {{>script/delivery}} p) counted
WHERE given <> 1 OR timed <> 1
UNION ALL
SELECT 'the table has another definition here; print the SQL again with varve sql, and run its setup'
WHERE NOT EXISTS (
    {{>script/applied}}
      AND definition IN ({{printed_definition}}{{#has_former}}, {{new_definition}}{{/has_former}}))
UNION ALL
SELECT 'the table has erased keys, which this SQL would bring back; load it with varve'
WHERE 0 < (
    {{>erase/count_standing}})
{{^has_transactions}}
UNION ALL
SELECT 'load ' || CAST(load_id AS VARCHAR) || ' of ' || table_name
       || ' is running or stopped half-way; the top of its script says how to take it back'
FROM varve_meta.deliveries
WHERE load_id NOT IN (SELECT load_id FROM varve_meta.loads)
{{/has_transactions}}

-- name: bad_rows
-- inputs: stage
-- Refuse bad rows.
SELECT 'the stage has a bad row: ' || _problem AS problem FROM {{stage}} WHERE _problem IS NOT NULL
{{>validate/unfit_keys}}

-- name: unfit_keys
-- dialect: any
{{! Further problems, each after UNION ALL, where the storage cannot hold every key. }}

-- name: clashes
-- inputs: keyless, shown_key(label), duplicates
-- Refuse keys in dispute.
SELECT 'the stage has a duplicate key{{^keyless}} with differing values{{/keyless}}: '
       || {{#shown_key}}{{label}} || ' ' || COALESCE({{>hash/text}}, 'NULL'){{^last}} || ', ' || {{/last}}{{/shown_key}} AS problem
FROM {{duplicates}}{{^keyless}} WHERE _kinds > 1{{/keyless}}

-- name: order
-- inputs: earliest_at, is_pruned, pruned_to, is_rekeyed, rekeyed_to, is_full, first_at,
--         has_row_times, by_day, this
-- Refuse a time that the history cannot take.
SELECT 'the ' || mode || ' in load ' || CAST(load_id AS VARCHAR) || ' fixed the history up to '
       || CAST(stated_at AS VARCHAR) || ', and the delivery speaks of an earlier time' AS problem
FROM (
    {{>script/standing}}
) past
WHERE mode IN ('reload', 'overwrite', 'import') AND stated_at > {{earliest_at}}
{{#is_pruned}}
UNION ALL
SELECT 'a prune fixed the history up to the time of the delivery'
FROM {{this}} WHERE {{earliest_at}} <= {{pruned_to}}
{{/is_pruned}}
{{#is_rekeyed}}
UNION ALL
SELECT 'a rebuild changed how rows are keyed, and the delivery speaks of an earlier time'
FROM {{this}} WHERE {{earliest_at}} < {{rekeyed_to}}
{{/is_rekeyed}}
{{#is_full}}
UNION ALL
SELECT 'load ' || CAST(load_id AS VARCHAR) || ' is for a later time, and with row times full deliveries must come in order'
FROM (
    {{>script/standing}}
) past
WHERE stated_at > {{first_at}}{{^has_row_times}} AND has_row_times = TRUE{{/has_row_times}}
{{/is_full}}
{{#by_day}}
UNION ALL
SELECT 'load ' || CAST(past.load_id AS VARCHAR) || ' is for later that day, and a day keeps its last state'
FROM (
    {{>coverage/standing}}
) past
JOIN {{>script/times}} t ON t.stated_at = past.stated_at
WHERE past.delivered_at > t.delivered_at
{{/by_day}}

-- name: overwrite
-- inputs: this, table_name
-- Refuse an overwrite that would delete a later delivery, or what a snapshot shows.
SELECT 'the overwrite would delete load ' || CAST(past.load_id AS VARCHAR) || ', which is for a later time' AS problem
FROM (
    {{>script/standing}}
) past, {{this}} t
WHERE past.delivered_at > t.delivered_at
UNION ALL
SELECT 'snapshot ' || CAST(snapshot_id AS VARCHAR) || ' reads the history that the overwrite would delete'
FROM varve_meta.snapshot_sources WHERE source_table = {{table_name}}

-- name: removals
-- inputs: this, held, stage, keys, match, partitioned, marked, has_row_times, batched, batches
-- Refuse an extract that looks cut short.
SELECT 'the delivery ' || CASE WHEN t.row_count = 0 THEN 'has no rows and ' ELSE '' END || 'would remove '
       || CAST(removed AS VARCHAR) || ' of ' || CAST(alive AS VARCHAR)
       || ' keys; if they are really gone, pass max_deletes' AS problem
FROM {{this}} t, (
    SELECT (SELECT COUNT(*)
            FROM {{held}} v
            LEFT JOIN (SELECT k._key_id FROM {{stage}} s JOIN {{keys}} k ON k.{{match}} = s.{{match}}) s
              ON s._key_id = v._key_id
            WHERE s._key_id IS NULL{{#partitioned}}
              AND {{>hash/partition}} IN (SELECT {{>hash/partition}} FROM {{stage}} s){{/partitioned}})
{{#marked}}
{{^has_row_times}}
         + (SELECT COUNT(*) FROM {{held}} v JOIN {{keys}} k ON k._key_id = v._key_id JOIN {{stage}} s ON s.{{match}} = k.{{match}}
           WHERE s._deleted = TRUE)
{{/has_row_times}}
{{/marked}}
           AS removed,
           (SELECT COUNT(*) FROM {{held}} v) AS alive
) counted
WHERE {{>validate/removes_too_many}}{{#batched}}
  AND (SELECT COUNT(*) FROM {{batches}}) = 1{{/batched}}

-- name: removals_of_batches
-- inputs: this, effects, batches
-- Refuse a batch that looks cut short.
SELECT 'the batch of ' || CAST(_at AS VARCHAR) || ' would remove ' || CAST(removed AS VARCHAR) || ' of ' || CAST(alive AS VARCHAR)
       || ' keys; if they are really gone, pass max_deletes' AS problem
FROM {{this}} t, {{effects}} counted
WHERE {{>validate/removes_too_many}}
  AND (SELECT COUNT(*) FROM {{batches}}) > 1

-- name: removes_too_many
-- inputs: limits_count, limit, limits_share, limits_by_default
removed > COALESCE(t.max_deletes, {{!
}}{{#limits_count}}{{limit}}{{/limits_count}}{{!
}}{{#limits_share}}alive * {{limit}} / 100.0{{/limits_share}}{{!
}}{{#limits_by_default}}CASE WHEN alive >= 20 THEN alive / 2.0 WHEN t.row_count = 0 THEN 0 ELSE alive END{{/limits_by_default}})

-- name: changes_and_adds
-- inputs: limits(verb, counted), held
-- Refuse a delivery that changes or adds more keys than the model allows.
SELECT CASE
{{#limits}}
       WHEN {{>validate/is_over_limit}}
       THEN 'the delivery would {{verb}} ' || CAST({{counted}} AS VARCHAR) || ' keys, with ' || CAST(alive AS VARCHAR)
            || ' alive, more than max_{{verb}}s allows; if it is right, load it with varve load --max-{{verb}}s '
            || CAST({{counted}} AS VARCHAR)
{{/limits}}
       END AS problem
FROM (
    {{>validate/latest_rows}}
) effects, (SELECT COUNT(*) AS alive FROM {{held}} v) counted
WHERE {{#limits}}{{>validate/is_over_limit}}{{^last}} OR {{/last}}{{/limits}}

-- name: is_over_limit
-- inputs: is_share, counted, amount
({{#is_share}}alive > 0 AND {{counted}} * 100.0 > alive * CAST({{amount}} AS DECIMAL(18, 9)){{/is_share}}{{^is_share}}{{counted}} > {{amount}}{{/is_share}})
