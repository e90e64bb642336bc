-- Events that all come after whatever the table has heard of. No stored version then needs more than its
-- end, so this gives what a restatement would, from the rows' hashes alone.

-- name: times
-- inputs: keyed
-- makes: statements
{{! As far as `span` and the events need them. }}
SELECT DISTINCT _key_id, _row_time AS _at, CAST(NULL AS DECIMAL(38, 9)) AS _sequence FROM {{keyed}} k WHERE _good

-- name: turns
-- inputs: keyed, versions
-- makes: turns
-- The rows that leave their key otherwise than it was. Of those of one time, the last counts.
WITH said AS (
    SELECT _key_id, _place, _row_time AS _at, CASE WHEN NOT _deleted THEN _hash END AS _hash,
           LEAD(_row_time) OVER (PARTITION BY _key_id ORDER BY _row_time, _place) AS _next_at
    FROM {{keyed}} k
    WHERE _good
),
compared AS (
    SELECT s._key_id, s._place, s._at, s._hash, v._version AS _held_version,
           LAG(s._hash, 1, v._hash) OVER (PARTITION BY s._key_id ORDER BY s._at) AS _hash_before
    FROM said s
    LEFT JOIN (SELECT _key_id, _version, _hash FROM {{versions}} WHERE _retired IS NULL AND _valid_to IS NULL) v
      ON v._key_id = s._key_id
    WHERE s._next_at IS DISTINCT FROM s._at
)
SELECT _key_id, _place, _at, _held_version, _hash IS NOT NULL AS _begins,
       LEAD(_at) OVER by_time AS _until, LAG(_at) OVER by_time IS NULL AS _is_first,
       COUNT(_hash) OVER (PARTITION BY _key_id ORDER BY _at ROWS UNBOUNDED PRECEDING) AS _ordinal
FROM compared
WHERE _hash IS DISTINCT FROM _hash_before
WINDOW by_time AS (PARTITION BY _key_id ORDER BY _at)

-- name: ended
-- inputs: turns
-- makes: chosen
SELECT _key_id, _at FROM {{turns}} WHERE _is_first AND _held_version IS NOT NULL

-- name: insert
-- inputs: versions, columns(column), load, contract, delivered_at, stage, last_row_id, turns, is_pruned, last_key_id
INSERT INTO {{versions}}{{>storage/only_marks}} (
    {{>write/version_columns}}, _valid_to)
SELECT {{#columns}}s.{{column}}, {{/columns}}t._key_id, t._row_id, t._version, t._at, s._hash, {{load}},
       {{>write/source}}, {{contract}}, s._line, s._place, {{delivered_at}}, FALSE, {{load}}, t._until
FROM {{stage}} s
JOIN (
    SELECT t._key_id, t._place, t._at, t._until,
           {{last_row_id}} + ROW_NUMBER() OVER (ORDER BY t._key_id, t._at) AS _row_id,
           COALESCE(t._held_version, e._versions, 0) + t._ordinal AS _version
    FROM {{turns}} t
    LEFT JOIN (
        -- A key that comes back goes on from its last version.
        SELECT _key_id, MAX(_version) AS _versions
        FROM {{versions}}
        WHERE {{#is_pruned}}{{>storage/is_numbered}}{{/is_pruned}}{{^is_pruned}}_retired IS NULL{{/is_pruned}} AND _valid_to IS NOT NULL
          AND _key_id IN (SELECT _key_id FROM {{turns}} WHERE _held_version IS NULL AND _key_id <= {{last_key_id}})
        GROUP BY _key_id
    ) e ON e._key_id = t._key_id
    WHERE t._begins
) t ON t._place = s._place

-- name: closed
-- inputs: columns(column), versions, load
-- makes: old
{{! This and the next stand in for those of a restatement, in notices.sql. }}
SELECT _key_id, _valid_from, CAST(NULL AS TIMESTAMP(6)) AS _valid_to{{#columns}}, {{column}}{{/columns}} FROM {{versions}} WHERE _closed = {{load}}

-- name: begun
-- inputs: versions, load
-- makes: wanted
SELECT * FROM {{versions}} WHERE _created = {{load}}
