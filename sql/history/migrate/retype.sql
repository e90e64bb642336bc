-- Changes a column's type. The embedded DuckDB checks and converts the values for every engine, so
-- those statements are in its dialect alone, and each dialect has its own change_type.
--
-- Besides the table's scope, they have:
--   column, is_text, ...    the storage that has the values now, and its type, as in a column list
--   new_column, new_type    where they go
--   cast_from, cast_to      both types, as the embedded engine spells them
--   target                  the stored rows in question

-- name: standing_rows
-- inputs: versions
{{! The versions whose values the history has, or could get back by an undo: the present ones, those
    that standing loads wrote, and those that a standing load repeated before it was corrected. }}
(SELECT *
 FROM {{versions}} v
 WHERE v._retired IS NULL
    OR (v._load IN (SELECT load_id FROM varve_meta.loads WHERE undone_by IS NULL)
        AND v._created IN (SELECT load_id FROM varve_meta.loads WHERE undone_by IS NULL))
 UNION ALL
 SELECT v.*
 FROM {{versions}} v
 JOIN (
     SELECT DISTINCT corrected.load_id, corrected.stated_at
     FROM ({{>coverage/standing}}) corrected
     JOIN ({{>coverage/standing}}) later
       ON later.stated_at = corrected.stated_at AND later.load_id > corrected.load_id
 ) d ON v._created <= d.load_id AND v._retired > d.load_id AND v._valid_from <= d.stated_at
    AND (v._valid_to IS NULL OR v._valid_to > d.stated_at OR v._closed > d.load_id)
) AS standing

-- name: standing_keys
-- inputs: keys, rejects, events, ranges
{{! The keys that standing loads spoke of without leaving a version, or whose rows they rejected. }}
(SELECT *
 FROM {{keys}}
 WHERE _key_id IN (
     SELECT _key_id FROM (
         SELECT _key_id, _load FROM {{rejects}}
         UNION ALL
         SELECT _key_id, _load FROM {{events}}
         UNION ALL
         SELECT k._key_id, r._load
         FROM (SELECT _key_id, {{>coverage/bucket}} AS _bucket FROM {{keys}}) k
         JOIN {{ranges}} r ON r._bucket = k._bucket AND k._key_id BETWEEN r._first_id AND r._last_id
     ) named
     WHERE _load IN (SELECT load_id FROM varve_meta.loads WHERE undone_by IS NULL))
) AS standing

-- name: distinct_values
-- inputs: column, target
{{! What a server sends to the embedded engine. }}
SELECT DISTINCT {{>retype/value_id}} AS _was, {{column}}
FROM {{target}}
WHERE {{column}} IS NOT NULL

-- name: layout
-- inputs: target
{{! No rows, but the target's columns. }}
SELECT * FROM {{target}} LIMIT 0

-- name: prepare_change
{{! Comes before change_type, where an engine needs it. }}

-- name: fill_change
{{! Comes between prepare_change and change_type, where an engine needs it. }}

-- name: finish_change
{{! Comes after change_type, where an engine needs it. }}

-- name: fill_successor
-- inputs: target, conversions, new_column
{{! Gives new storage the converted values of the old. }}
MERGE INTO {{target}}
USING {{conversions}} c
ON c._was = {{>retype/value_id}}
WHEN MATCHED THEN UPDATE SET {{new_column}} = c._becomes

-- name: value_id
-- inputs: is_double, column
{{! A text that differs for any two values of a column, 0 and -0 too. }}
{{#is_double}}CAST({{column}} AS VARCHAR){{/is_double}}{{^is_double}}{{>hash/text}}{{/is_double}}
