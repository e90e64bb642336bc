-- The restatement's two MERGEs, as the plain UPDATEs that they amount to.
-- dialect: tsql

-- name: keep_apart
-- inputs: has_retired, points
{{#has_retired}}
-- No load can bring a retired column's values again, so points that differ in those do not merge.
UPDATE {{points}} SET _pinned = TRUE
WHERE EXISTS (
    SELECT 1
    FROM (
        SELECT _key_id AS _apart_id, _at AS _apart_at FROM (
            {{>restate/apart}}
        ) apart
    ) d
    WHERE _apart_id = _key_id AND _apart_at = _at)
{{/has_retired}}

-- name: close
-- inputs: versions, load
-- Close the open versions that gain an end and nothing else.
UPDATE {{versions}}
SET _valid_to = (
        {{>restate/new_end}}),
    _closed = {{load}}
WHERE _retired IS NULL AND _valid_to IS NULL AND EXISTS (
    {{>restate/new_end}})

-- name: new_end
-- inputs: wanted
{{! Of the stored row, whose columns are the only ones here with their usual names. }}
SELECT _end
FROM (SELECT _key_id AS _ended_id, _valid_from AS _start, _valid_to AS _end FROM {{wanted}} WHERE _action = 'close') w
WHERE _ended_id = _key_id AND _start = _valid_from
