-- The ways to write the versions that are cheaper than a restatement.

-- name: close
-- inputs: versions, at, load, difference
-- Close the versions that the delivery ends.
UPDATE {{versions}}{{>storage/only_marks}} SET _valid_to = {{at}}, _closed = {{load}}
WHERE _retired IS NULL AND _valid_to IS NULL
  AND _key_id IN (SELECT _key_id FROM {{difference}} WHERE _change <> 'added')

-- name: ended
-- inputs: is_timed, difference
-- makes: chosen
SELECT _key_id{{#is_timed}}, _at{{/is_timed}} FROM {{difference}} WHERE _change <> 'added'

-- name: close_marked
-- inputs: versions, at, load
-- Close the versions that the delivery ends.
UPDATE {{versions}}{{>storage/only_marks}} SET _valid_to = {{at}}, _closed = {{load}}
WHERE _retired IS NULL AND _valid_to IS NULL
  AND {{>sieve/is_marked}}

-- name: close_timed
-- inputs: versions, chosen, load
-- Close the versions that the delivery ends, each at the time of its row.
MERGE INTO {{versions}}{{>storage/only_marks}} v
USING {{chosen}} d
ON v._key_id = d._key_id AND v._retired IS NULL AND v._valid_to IS NULL
WHEN MATCHED THEN UPDATE SET _valid_to = d._at, _closed = {{load}}

-- name: close_marked_timed
{{! For an engine that can update from a join. }}
{{>write/close_timed}}

-- name: update_timed
-- inputs: versions, load, chosen
UPDATE {{versions}} v SET _valid_to = d._at, _closed = {{load}}
FROM (SELECT _key_id AS _ended_id, _at FROM {{chosen}} m) d
WHERE v._key_id = d._ended_id AND v._retired IS NULL AND v._valid_to IS NULL
  AND {{>sieve/is_marked}}

-- name: reread
-- inputs: input
-- makes: arrivals
{{! Else the stage is `arrivals`: where the new versions' values come from. }}
SELECT {{>stage/row}}
FROM {{input}} AS delivered

-- name: insert
-- inputs: columns(column), arrivals
-- Open the versions that it begins.
{{>write/insert_into}}
SELECT {{#columns}}s.{{column}}, {{/columns}}d._key_id, d._row_id, d._version,
       {{>write/new_version}}
FROM {{arrivals}} s
JOIN (
    {{>write/begun}}
) d ON d._place = s._place

-- name: merge
-- inputs: versions, columns(column), is_timed, at, difference, arrivals, load
-- Close the versions that the delivery ends, and open those that it begins.
MERGE INTO {{versions}}{{>storage/only_marks}} v
USING (
    SELECT NULL, {{#columns}}s.{{column}}, {{/columns}}d._key_id, d._row_id, d._version,
           {{>write/new_version}}
    FROM {{arrivals}} s
    JOIN (
        {{>write/begun}}
    ) d ON d._place = s._place
    UNION ALL
    SELECT _key_id, {{#columns}}NULL, {{/columns}}NULL, NULL, NULL,
           {{#is_timed}}_at{{/is_timed}}{{^is_timed}}{{at}}{{/is_timed}}, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL
    FROM {{difference}}
    WHERE _change <> 'added'
) m (_ended, {{>write/version_columns}})
ON v._key_id = m._ended AND v._retired IS NULL AND v._valid_to IS NULL
{{! Or every open version, with all its columns, would be sent to the join. }}
   AND v._key_id IN (SELECT _key_id FROM {{difference}})
WHEN MATCHED THEN UPDATE SET _valid_to = m._valid_from, _closed = {{load}}
WHEN NOT MATCHED AND m._ended IS NULL THEN INSERT ({{>write/version_columns}})
VALUES ({{#columns}}m.{{column}}, {{/columns}}m._key_id, m._row_id, m._version, m._valid_from, m._hash, m._load,
        m._source, m._contract, m._line, m._place, m._delivered_at, m._pinned, m._created)

-- name: begun
-- inputs: last_row_id, is_timed, difference, versions, is_pruned, last_key_id
{{! The place of each row that begins a version, with its numbers. }}
SELECT d._key_id, d._place,
       {{last_row_id}} + ROW_NUMBER() OVER (ORDER BY {{#is_timed}}d._key_id{{/is_timed}}{{^is_timed}}d._place{{/is_timed}}) AS _row_id,
       COALESCE(d._held_version, e._versions, 0) + 1 AS _version
FROM {{difference}} d
LEFT JOIN (
    -- A key that comes back goes on from its last version.
    SELECT _key_id, MAX(_version) AS _versions
    FROM {{versions}}
    WHERE {{#is_pruned}}{{>storage/is_numbered}}{{/is_pruned}}{{^is_pruned}}_retired IS NULL{{/is_pruned}} AND _valid_to IS NOT NULL
      AND _key_id {{>sieve/among}}SELECT _key_id FROM {{difference}}
                      WHERE _change = 'added' AND _key_id <= {{last_key_id}}{{>sieve/end_among}}
    GROUP BY _key_id
) e ON e._key_id = d._key_id
WHERE d._change <> 'removed'

-- name: insert_first
-- inputs: columns(column), last_row_id, stage
-- In a first load every row is a first version, and its place is its key's id.
{{>write/insert_into}}
SELECT {{#columns}}s.{{column}}, {{/columns}}s._place, {{last_row_id}} + s._place, 1,
       {{>write/new_version}}
FROM {{stage}} s
WHERE s._problem IS NULL AND NOT s._deleted

-- name: wipe
-- inputs: wiped, load
-- An overwrite deletes the history. Key ids survive.
DELETE FROM {{wiped}} WHERE _load <> {{load}}

-- name: wipe_deliveries
-- inputs: table_name, load
DELETE FROM varve_meta.deliveries WHERE table_name = {{table_name}} AND load_id <> {{load}}

-- name: insert_all
-- inputs: columns(column), last_row_id, stage, keys, match
-- Into a wiped history, every row is a first version.
{{>write/insert_into}}
SELECT {{#columns}}s.{{column}}, {{/columns}}k._key_id, {{last_row_id}} + s._place, 1,
       {{>write/new_version}}
FROM {{stage}} s
JOIN {{keys}} k ON k.{{match}} = s.{{match}}
WHERE s._problem IS NULL AND s._deleted = FALSE

-- name: insert_into
-- inputs: versions
INSERT INTO {{versions}}{{>storage/only_marks}} (
    {{>write/version_columns}})

-- name: version_columns
-- inputs: columns(column)
{{#columns}}{{column}}, {{/columns}}_key_id, _row_id, _version,
    _valid_from, _hash, _load, _source, _contract, _line, _place, _delivered_at, _pinned, _created

-- name: new_version
-- inputs: load, contract, delivered_at, is_reload
{{>write/moment}}, s._hash, {{load}}, {{>write/source}}, {{contract}}, s._line, s._place, {{delivered_at}}, {{is_reload}}, {{load}}

-- name: moment
-- inputs: is_timed, at, previous_full
{{! From when the row `s` holds. Its own time counts if it lies since the previous full delivery. }}
{{#is_timed}}CASE WHEN s._row_time < {{at}} AND ({{previous_full}} IS NULL OR s._row_time > {{previous_full}}) THEN s._row_time ELSE {{at}} END{{/is_timed}}{{^is_timed}}{{at}}{{/is_timed}}

-- name: source
-- inputs: one_source, source, parts(part, file)
{{#one_source}}{{source}}{{/one_source}}{{^one_source}}CASE s._part{{#parts}} WHEN {{part}} THEN {{file}}{{/parts}} END{{/one_source}}
