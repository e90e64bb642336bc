-- The questions: show, history, changes, errors and log.
--
-- `timeline`, `rows` over `rows_at`, and `difference` are also the bodies of a table's views and
-- functions. Warehouses store their text, so a change in its layout alone counts as a changed
-- object.

-- name: last_load
-- inputs: has_moment, moment
{{! The warehouse's last load, or its last up to `moment`; 0 if there is none. }}
SELECT coalesce(max(load_id), 0)
FROM varve_meta.loads
{{#has_moment}}
WHERE loaded_at <= {{moment}}
{{/has_moment}}

-- name: versions
-- inputs: looks_back, columns(), versions
{{! The versions as known at the load `known_at`, or as known now. }}
{{#looks_back}}
{{>common/known_versions}}
{{/looks_back}}
{{^looks_back}}
SELECT {{#columns}}{{>common/typed_column}}, {{/columns}}_key_id, _row_id, _version, _valid_from, _valid_to,
       _hash, _load, _source, _contract, _line
FROM {{versions}}
WHERE _retired IS NULL
{{/looks_back}}

-- name: rows_at
-- inputs: columns(column), has_time, at
{{! The rows of a table at the time `at`, or its open versions, under their stored names. }}
SELECT {{#columns}}{{column}}, {{/columns}}_key_id, _hash, _load, _source, _contract
FROM (
    {{>ask/versions}}
) AS known
{{#has_time}}
WHERE _valid_from <= {{at}} AND (_valid_to IS NULL OR {{at}} < _valid_to)
{{/has_time}}
{{^has_time}}
WHERE _valid_to IS NULL
{{/has_time}}

-- name: rows
-- inputs: rows
{{! The business columns of the fragment `rows`. }}
SELECT {{>ask/shown_columns}}
FROM (
{{rows}}
) AS v

-- name: show
{{>ask/rows}}
ORDER BY {{>ask/key_order}}

-- name: timeline
{{! Every version, as users see it. }}
SELECT {{>ask/shown_columns}},
       v._valid_from, v._valid_to, v._valid_to IS NULL AS _is_current, v._version, v._row_id,
       v._key_id, v._hash, v._load, v._source, v._line
FROM (
    {{>ask/versions}}
) AS v

-- name: history
{{>ask/timeline}}
{{>ask/key_filter}}
ORDER BY {{>ask/key_order}}, _valid_from

-- name: compared_load
-- inputs: table_name, has_load, load
{{! The load that `changes` is about: the one given, or the last that has a time. }}
SELECT load_id,
       CASE WHEN mode IN ('prune', 'rebuild') THEN load_id ELSE coalesce(compared_with, load_id - 1) END,
       stated_at,
       (SELECT max(load_id) FROM varve_meta.loads
        WHERE table_name = {{table_name}} AND mode = 'overwrite'),
       added + changed + removed,
       (SELECT min(load_id) FROM varve_meta.loads WHERE table_name = {{table_name}}),
       mode = 'undo' OR coalesce(compared_with, load_id) < load_id - 1
FROM varve_meta.loads
WHERE table_name = {{table_name}}{{#has_load}} AND load_id = {{load}}{{/has_load}}{{^has_load}} AND stated_at IS NOT NULL{{/has_load}}
ORDER BY load_id DESC
LIMIT 1

-- name: moved_in_time
-- inputs: versions, early, has_late, late
{{! The versions that begin or end between two times. Every other one is seen from both sides of
    a comparison, or from neither. }}
(SELECT * FROM {{versions}}
 WHERE (_valid_from > {{early}}{{#has_late}} AND _valid_from <= {{late}}{{/has_late}})
    OR (_valid_to > {{early}}{{#has_late}} AND _valid_to <= {{late}}{{/has_late}})
) AS moved

-- name: moved_in_time_apart
-- inputs: versions, early, has_late, late
{{! The same rows, in branches that do not overlap. Unlike the OR, each has a filter that the scan
    applies before it reads other columns. }}
(
SELECT * FROM {{versions}} WHERE _valid_from > {{early}}{{#has_late}} AND _valid_from <= {{late}}{{/has_late}}
UNION ALL
SELECT * FROM {{versions}}
WHERE _valid_from <= {{early}} AND _valid_to > {{early}}{{#has_late}} AND _valid_to <= {{late}}{{/has_late}}
) AS moved

-- name: moved_by_loads
-- inputs: versions
{{! As moved_in_time, between two states of knowledge. }}
(SELECT * FROM {{versions}} WHERE {{>ask/was_touched}}) AS moved

-- name: moved_by_loads_apart
-- inputs: versions, early, late
(
SELECT * FROM {{versions}} WHERE _created > {{early}} AND _created <= {{late}}
UNION ALL
SELECT * FROM {{versions}} WHERE _created <= {{early}} AND _closed > {{early}} AND _closed <= {{late}}
UNION ALL
SELECT * FROM {{versions}}
WHERE _created <= {{early}} AND _retired > {{early}} AND _retired <= {{late}}
  AND (_closed IS NULL OR _closed <= {{early}} OR _closed > {{late}})
) AS moved

-- name: differs
-- inputs: by_value(column)
{{! Whether the rows `o` and `n`, of which one may be missing, differ in a tracked column. }}
{{^by_value}}o._hash IS DISTINCT FROM n._hash{{/by_value}}{{#by_value}}{{#first}}(o._key_id IS DISTINCT FROM n._key_id{{/first}} OR o.{{column}} IS DISTINCT FROM n.{{column}}{{#last}}){{/last}}{{/by_value}}

-- name: net_changes
-- inputs: with_old, shown(old_column, old_name), before, after
{{! The net difference in tracked columns between two sets of rows, `before` and `after`. }}
SELECT v._change, v._changed, {{>ask/shown_columns}}
{{#with_old}}
       {{#shown}}, v.{{old_column}} AS {{old_name}}{{/shown}}
{{/with_old}}
FROM (
    {{>ask/change_columns}}
    FROM (
    {{before}}
    ) AS o
    FULL JOIN (
    {{after}}
    ) AS n ON n._key_id = o._key_id
    WHERE {{>ask/differs}}
) AS v

-- name: all_added
-- inputs: with_old, shown(old_name), after
{{! The same where `before` has no rows. Without the join, a page of them is quickly found. }}
SELECT CAST('added' AS VARCHAR) AS _change, CAST(NULL AS VARCHAR) AS _changed, {{>ask/shown_columns}}
{{#with_old}}
       {{#shown}}, CASE WHEN FALSE THEN {{>ask/shown_value}} END AS {{old_name}}{{/shown}}
{{/with_old}}
FROM (
{{after}}
) AS v

-- name: summary_of_added
-- inputs: compared(), after
SELECT COUNT(*), 0, 0{{#compared}}, 0{{/compared}}
FROM (
{{after}}
) AS v

-- name: difference
{{! Also the body of the function T_changes. }}
{{>ask/net_changes}}
ORDER BY {{>ask/key_order}}

-- name: summary
-- inputs: compared(column), before, after
{{! The keys added, removed and changed, and then the changes in each compared column. }}
SELECT COUNT(*) - COUNT(o._key_id), COUNT(*) - COUNT(n._key_id), COUNT(o._key_id + n._key_id)
{{#compared}}
     , COUNT(CASE WHEN o._key_id = n._key_id AND o.{{column}} IS DISTINCT FROM n.{{column}} THEN 1 END)
{{/compared}}
FROM (
{{before}}
) AS o
FULL JOIN (
{{after}}
) AS n ON n._key_id = o._key_id
WHERE {{>ask/differs}}

-- name: moved_keys
-- inputs: versions
{{! All the versions of the keys that the loads after `early`, up to `late`, have touched. }}
(SELECT * FROM {{versions}}
 WHERE _key_id IN (SELECT _key_id FROM {{versions}} WHERE {{>ask/was_touched}})
) AS moved

-- name: each_change
-- inputs: with_old, shown(old_column, old_name), before, after
{{! One row for each key and time at which the timeline `after` has news against `before`. The new
    side `n` is what holds from then on. The old side `o` is what began then in `before`, or, if that
    had no boundary there, what held until then. }}
SELECT v._change, v._changed, {{>ask/shown_columns}}
{{#with_old}}
       {{#shown}}, v.{{old_column}} AS {{old_name}}{{/shown}}
{{/with_old}}
     , v._at
FROM (
    {{>ask/change_columns}}
         , moment._at
    FROM (
        SELECT _key_id, _at,
               CASE WHEN _was_bounded = 1 THEN _old_begun ELSE _new_ended END AS _old_from,
               _was_bounded,
               MAX(_new_begun) OVER (PARTITION BY _key_id ORDER BY _at ROWS UNBOUNDED PRECEDING) AS _new_from
        FROM (
            SELECT _key_id, _at, MAX(_is_old) AS _was_bounded, MAX(_old_begun) AS _old_begun,
                   MAX(_new_begun) AS _new_begun, MAX(_new_ended) AS _new_ended
            FROM (
                SELECT _key_id, _valid_from AS _at, 1 AS _is_old, _valid_from AS _old_begun,
                       CAST(NULL AS TIMESTAMP(6)) AS _new_begun, CAST(NULL AS TIMESTAMP(6)) AS _new_ended
                FROM ({{before}}) AS b
                UNION ALL
                SELECT _key_id, _valid_to, 1, NULL, NULL, NULL FROM ({{before}}) AS b WHERE _valid_to IS NOT NULL
                UNION ALL
                SELECT _key_id, _valid_from, 0, NULL, _valid_from, NULL FROM ({{after}}) AS a
                UNION ALL
                SELECT _key_id, _valid_to, 0, NULL, NULL, _valid_from FROM ({{after}}) AS a WHERE _valid_to IS NOT NULL
            ) AS marks
            GROUP BY _key_id, _at
        ) AS bounds
    ) AS moment
    LEFT JOIN (
        SELECT 1 AS _is_old, b.* FROM ({{before}}) AS b
        UNION ALL
        SELECT 0, a.* FROM ({{after}}) AS a
    ) AS o ON o._key_id = moment._key_id AND o._valid_from = moment._old_from AND o._is_old = moment._was_bounded
    LEFT JOIN ({{after}}) AS n
      ON n._key_id = moment._key_id AND n._valid_from = moment._new_from
     AND (n._valid_to IS NULL OR n._valid_to > moment._at)
    WHERE {{>ask/differs}}
) AS v

-- name: each_difference
{{>ask/each_change}}
ORDER BY {{>ask/key_order}}, _at

-- name: count_each
SELECT COUNT(*)
FROM (
    {{>ask/each_change}}
) AS changes

-- name: errors
-- inputs: errors
{{! `errors` is the table's view of that name. }}
SELECT * FROM {{errors}}

-- name: log
-- inputs: one_table, table_name
SELECT
    {{>ask/log_columns}}
FROM varve_meta.loads
{{#one_table}}
WHERE table_name = {{table_name}}
{{/one_table}}

-- name: log_from
-- inputs: load
SELECT
    {{>ask/log_columns}}
FROM varve_meta.loads
WHERE load_id >= {{load}}
  AND table_name IN (SELECT table_name FROM varve_meta.loads WHERE load_id = {{load}})

-- name: shown_columns
-- inputs: shown(name)
{{#shown}}{{>ask/shown_value}} AS {{name}}{{^last}}, {{/last}}{{/shown}}

-- name: shown_value
-- inputs: as_json, is_loose, column, type
{{#as_json}}{{>common/as_json}}{{/as_json}}{{^as_json}}{{#is_loose}}CAST(v.{{column}} AS {{type}}){{/is_loose}}{{^is_loose}}v.{{column}}{{/is_loose}}{{/as_json}}

-- name: change_columns
-- inputs: columns(column), with_old, shown(column, old_column)
{{! What changed between the rows `o` and `n`, with the values that users see. }}
SELECT CASE WHEN o._key_id IS NULL THEN 'added'
            WHEN n._key_id IS NULL THEN 'removed'
            ELSE 'changed' END AS _change,
       CASE WHEN o._key_id = n._key_id THEN
           {{>ask/changed_names}}
       END AS _changed
{{#columns}}
     , CASE WHEN n._key_id IS NULL THEN o.{{column}} ELSE n.{{column}} END AS {{column}}
{{/columns}}
{{#with_old}}
{{#shown}}
     , o.{{column}} AS {{old_column}}
{{/shown}}
{{/with_old}}

-- name: changed_names
-- inputs: compared(column, label)
{{! The names of the columns that differ between `o` and `n`, with commas between them. }}
concat_ws(',',
{{#compared}}
    CASE WHEN o.{{column}} IS DISTINCT FROM n.{{column}} THEN {{label}} END,
{{/compared}}
    CAST(NULL AS VARCHAR))

-- name: log_columns
-- inputs: counts_versions
{{! Format 1 did not count versions. }}
load_id AS "load", table_name AS "table", mode, delivered_at AS "at", loaded_at,
user_name AS "user", source, digest, entity, delivery, contract, row_count AS "rows",
added, changed, removed, duplicates, rejected, suppressed, undone_by,
{{#counts_versions}}versions{{/counts_versions}}{{^counts_versions}}CAST(NULL AS BIGINT){{/counts_versions}} AS versions

-- name: was_touched
-- inputs: early, late
{{! A load after `early`, up to `late`, created, closed or retired the version. }}
(_created > {{early}} AND _created <= {{late}})
OR (_closed > {{early}} AND _closed <= {{late}})
OR (_retired > {{early}} AND _retired <= {{late}})

-- name: key_filter
-- inputs: wanted_key(column, is_null, is_double)
{{! Keeps the rows of `v` that have the wanted key, if one is wanted. }}
{{#wanted_key}}
{{#first}}WHERE{{/first}}{{^first}}  AND{{/first}} v.{{column}}
{{#is_null}}
      IS NULL
{{/is_null}}
{{^is_null}}
      {{#is_double}}IS NOT DISTINCT FROM{{/is_double}}{{^is_double}}={{/is_double}} {{>ask/key_value}}
{{/is_null}}
{{/wanted_key}}

-- name: key_value
-- inputs: is_binary, value, type
{{! One part of the wanted key, in its type. }}
{{#is_binary}}{{>common/from_hex}}{{/is_binary}}{{^is_binary}}CAST({{value}} AS {{type}}){{/is_binary}}

-- name: key_order
-- inputs: key(column)
{{#key}}v.{{column}}{{>common/by_bytes}} NULLS LAST{{^last}}, {{/last}}{{/key}}
