-- How a snapshot's table differs between two states of knowledge. `before` and `after` are its
-- queries. Their columns are named by position here, since a contract may give them any name.

-- name: differences
-- inputs: cells(column, old_column), key(column), before, after
{{! The rows that only one side has. Two of them are one change if they alone share a key. }}
WITH _before AS (
    SELECT {{>restated/comparable}} FROM (
{{before}}
    ) AS result ({{>restated/columns}})
), _after AS (
    SELECT {{>restated/comparable}} FROM (
{{after}}
    ) AS result ({{>restated/columns}})
)
SELECT CASE WHEN is_paired THEN 'changed' WHEN side = 1 THEN 'added' ELSE 'removed' END AS kind
{{#cells}}
     , {{column}}, CASE WHEN is_paired THEN {{old_column}} WHEN side = -1 THEN {{column}} END AS {{old_column}}
{{/cells}}
FROM (
    SELECT side, {{#key}}{{#first}}count(*) OVER whole_key = 2 AND sum(side) OVER whole_key = 0{{/first}}{{/key}}{{^key}}FALSE{{/key}} AS is_paired
{{#cells}}
         , {{column}}, first_value({{column}}) OVER whole_key AS {{old_column}}
{{/cells}}
    FROM (
        SELECT -1 AS side, lost.* FROM (SELECT * FROM _before EXCEPT ALL SELECT * FROM _after) AS lost
        UNION ALL
        SELECT 1, won.* FROM (SELECT * FROM _after EXCEPT ALL SELECT * FROM _before) AS won
    ) AS sides
    WINDOW whole_key AS ({{#key}}{{#first}}PARTITION BY {{/first}}{{column}}{{^last}}, {{/last}}{{/key}}
                         ORDER BY side ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING)
) AS paired
WHERE side = 1 OR NOT is_paired

-- name: changes
-- inputs: cells(column, old_column, name, old_name), with_old
{{! As ask/net_changes. }}
SELECT kind AS _change,
       CASE WHEN kind = 'changed' THEN
           {{>restated/changed_names}}
       END AS _changed
       {{#cells}}, {{column}} AS {{name}}{{/cells}}
{{#with_old}}
       {{#cells}}, {{old_column}} AS {{old_name}}{{/cells}}
{{/with_old}}
FROM (
{{>restated/differences}}
) AS differences

-- name: summary
-- inputs: cells(column, old_column)
{{! As ask/summary. }}
SELECT count(CASE WHEN kind = 'added' THEN 1 END), count(CASE WHEN kind = 'removed' THEN 1 END),
       count(CASE WHEN kind = 'changed' THEN 1 END)
{{#cells}}
     , count(CASE WHEN kind = 'changed' AND {{column}} IS DISTINCT FROM {{old_column}} THEN 1 END)
{{/cells}}
FROM (
{{>restated/differences}}
) AS differences

-- name: suspects
-- inputs: sources(versions), at, known_at
{{! The loads after `known_at` that began, ended or retired a version which reaches the time `at`,
    each with the load that it follows on. A correction counts as one with the undos before it. }}
WITH touching AS (
    SELECT CAST(NULL AS BIGINT) AS load_id
{{#sources}}
    UNION
    SELECT _created FROM {{versions}}
    WHERE _created > {{known_at}} AND _valid_from <= {{at}} AND (_valid_to IS NULL OR _valid_to > {{at}} OR _closed > _created)
    UNION
    SELECT _closed FROM {{versions}} WHERE _closed > {{known_at}} AND _valid_to <= {{at}}
    UNION
    SELECT _retired FROM {{versions}}
    WHERE _retired > {{known_at}} AND _valid_from <= {{at}} AND (_valid_to IS NULL OR _valid_to > {{at}})
{{/sources}}
), later AS (
    SELECT * FROM varve_meta.loads WHERE load_id > {{known_at}}
), joined AS (
    SELECT u.load_id AS undo_id, l.load_id
    FROM later AS u
    JOIN later AS l ON l.table_name = u.table_name AND l.compared_with < u.load_id AND u.load_id < l.load_id
    WHERE u.mode = 'undo' AND l.mode IN ({{>log/delivery_modes}})
), steps AS (
    SELECT coalesce(j.load_id, t.load_id) AS load_id
    FROM touching AS t
    LEFT JOIN joined AS j ON j.undo_id = t.load_id
)
SELECT l.load_id AS "load", table_name AS "table", mode, source, delivered_at AS "at", undone_by,
       coalesce(first_undo, l.load_id) - 1
FROM later AS l
LEFT JOIN (SELECT load_id, min(undo_id) AS first_undo FROM joined GROUP BY load_id) AS j ON j.load_id = l.load_id
WHERE l.load_id IN (SELECT load_id FROM steps)
ORDER BY l.load_id DESC

-- name: changed_names
-- inputs: cells(column, old_column, label)
{{! As ask/changed_names, also in each dialect. }}
concat_ws(',',
{{#cells}}
    CASE WHEN {{column}} IS DISTINCT FROM {{old_column}} THEN {{label}} END,
{{/cells}}
    CAST(NULL AS VARCHAR))

-- name: columns
-- inputs: cells(column)
{{#cells}}{{column}}{{^last}}, {{/last}}{{/cells}}

-- name: comparable
-- inputs: cells(column, is_json)
{{! A server cannot compare json. }}
{{#cells}}{{#is_json}}{{>probe/text}} AS {{/is_json}}{{column}}{{^last}}, {{/last}}{{/cells}}
