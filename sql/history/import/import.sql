-- Adopts another tool's history. It begins with import/stage, which reads the input and so is in
-- DuckDB's dialect alone.

-- name: bad_rows
-- inputs: stage, shown
SELECT _line, _problem, COUNT(*) OVER () AS _total, _part
FROM {{stage}}
WHERE _problem IS NOT NULL
ORDER BY _place
LIMIT {{shown}}

-- name: bad_given_keys
-- inputs: given_keys, match, keys, shown
-- The rows of SurrogateKeys that cannot be read, or that contradict another or an earlier import.
SELECT _line, _problem, COUNT(*) OVER () AS _total
FROM (
    SELECT g._line,
           CASE WHEN g._problem IS NOT NULL THEN g._problem
                WHEN COUNT(*) OVER (PARTITION BY g._key_id) > 1 THEN 'another row has this intKey too'
                WHEN COUNT(*) OVER (PARTITION BY g.{{match}}) > 1 THEN 'another row has this jsonKey too'
                WHEN by_key._key_id IS DISTINCT FROM by_id._key_id
                    THEN 'an undone load has given this key another id, or this id to another key'
           END AS _problem
    FROM {{given_keys}} g
    LEFT JOIN {{keys}} by_key ON by_key.{{match}} = g.{{match}}
    LEFT JOIN {{keys}} by_id ON by_id._key_id = g._key_id
) judged
WHERE _problem IS NOT NULL
ORDER BY _line
LIMIT {{shown}}

-- name: add_given_keys
-- inputs: keys, stores_key_hash, given_keys
-- An intKey becomes the key's id, also where an overwrite has left the key without versions.
INSERT INTO {{keys}} ({{>coverage/key_columns}}{{#stores_key_hash}}_key_hash, {{/stores_key_hash}}_key_id)
SELECT {{>coverage/key_columns}}{{#stores_key_hash}}{{>hash/key_hash}}, {{/stores_key_hash}}_key_id
FROM {{given_keys}} g
WHERE NOT EXISTS (SELECT 1 FROM {{keys}} k WHERE k._key_id = g._key_id)

-- name: count_removals
-- inputs: stage
SELECT COUNT(*) FROM {{stage}} WHERE _deleted

-- name: add_keys
-- inputs: keys, key(column), composite, stores_key_hash, stage, match
-- Give each new key its id.
INSERT INTO {{keys}} ({{#key}}{{column}}, {{/key}}{{#composite}}_key, {{/composite}}{{#stores_key_hash}}_key_hash, {{/stores_key_hash}}_key_id)
SELECT {{#key}}{{column}}, {{/key}}{{#composite}}_key, {{/composite}}{{#stores_key_hash}}{{>hash/key_hash}}, {{/stores_key_hash}}
       (SELECT COALESCE(MAX(_key_id), 0) FROM {{keys}}) + ROW_NUMBER() OVER (ORDER BY _place)
FROM (
    SELECT {{#key}}{{column}}, {{/key}}{{#composite}}_key, {{/composite}}MIN(_place) AS _place
    FROM {{stage}} s
    LEFT JOIN (SELECT {{match}} AS _known FROM {{keys}}) k ON k._known = s.{{match}}
    WHERE {{match}} IS NOT NULL AND k._known IS NULL
    GROUP BY {{#key}}{{column}}{{^last}}, {{/last}}{{/key}}{{#composite}}, _key{{/composite}}
) unseen

-- name: spans
-- inputs: ends_early, stage, keys, match
-- makes: spans
-- Each row's half-open span, beside the row that follows it. Empty spans are left out.
WITH keyed AS (
    SELECT k._key_id, s._place, s._line, s._from, s._to, s._deleted{{#ends_early}}, s._until, s._until_datetime{{/ends_early}}
    FROM {{stage}} s
    JOIN {{keys}} k ON k.{{match}} = s.{{match}}
),
ended AS (
    SELECT _key_id, _place, _line, _from,
{{#ends_early}}
           -- The end is one tick early. The tick is the column's: 100 ns (cut when it was read),
           -- a microsecond, the 3 ms of SQL Server's datetime, or a second.
           CASE WHEN LEAD(_from) OVER by_time IN (_to, _until_datetime, _to + INTERVAL '1' SECOND)
                THEN LEAD(_from) OVER by_time
                ELSE _until END AS
{{/ends_early}}
           _to, _deleted
    FROM keyed
    WINDOW by_time AS (PARTITION BY _key_id ORDER BY _from, _to NULLS LAST, _place)
)
SELECT e.*, LEAD(_from) OVER by_time AS _next_from, LEAD(_line) OVER by_time AS _next_line
FROM ended e
WHERE _to IS NULL OR _to > _from
WINDOW by_time AS (PARTITION BY _key_id ORDER BY _from, _to NULLS LAST, _place)

-- name: spans_without_ends
-- inputs: stage, keys, match, is_timeline
-- makes: spans
-- The same for a file that has no column for the end.
WITH keyed AS (
    SELECT k._key_id, s._place, s._line, s._from, s._to, s._deleted
    FROM {{stage}} s
    JOIN {{keys}} k ON k.{{match}} = s.{{match}}
),
ended AS (
    -- A row holds until the key's next later one, so rows with one start overlap.
    SELECT r._key_id, r._place, r._line, r._from, n._to, r._deleted
    FROM keyed r
    JOIN (
        SELECT _key_id, _from, {{#is_timeline}}LEAD(_from) OVER (PARTITION BY _key_id ORDER BY _from){{/is_timeline}}{{^is_timeline}}MAX(_to){{/is_timeline}} AS _to
        FROM keyed
        GROUP BY _key_id, _from
    ) n ON n._key_id = r._key_id AND n._from = r._from
)
SELECT e.*, LEAD(_from) OVER by_time AS _next_from, LEAD(_line) OVER by_time AS _next_line
FROM ended e
WHERE _to IS NULL OR _to > _from
WINDOW by_time AS (PARTITION BY _key_id ORDER BY _from, _to NULLS LAST, _place)

-- name: overlaps
-- inputs: key(column), spans, keys, shown
-- In order of start, any overlap shows between neighbours.
SELECT COUNT(*) OVER () AS _total, s._line, s._next_line, s._next_from{{#key}}, k.{{column}}{{/key}}
FROM {{spans}} s
JOIN {{keys}} k ON k._key_id = s._key_id
WHERE s._next_from < s._to OR s._next_from IS NOT NULL AND s._to IS NULL
ORDER BY s._line
LIMIT {{shown}}

-- name: timeline
-- inputs: spans
-- makes: timeline
-- The spans without overlap. Removals are still among them.
WITH trimmed AS (
    SELECT _key_id, _place, _deleted, _from,
           CASE WHEN _to IS NULL OR _next_from < _to THEN _next_from ELSE _to END AS _to
    FROM {{spans}}
)
SELECT * FROM trimmed WHERE _to IS NULL OR _to > _from

-- name: midnights
-- inputs: stage
-- makes: midnights
-- The start of the day, in the table's zone, for each boundary.
SELECT _from AS _at, _from_day AS _midnight FROM {{stage}}
UNION
SELECT _until, _until_day FROM {{stage}} WHERE _until IS NOT NULL

-- name: timeline_by_day
-- inputs: spans, midnights
-- makes: timeline
-- The same for a table whose grain is a day.
WITH trimmed AS (
    SELECT _key_id, _place, _deleted, _from,
           CASE WHEN _to IS NULL OR _next_from < _to THEN _next_from ELSE _to END AS _to
    FROM {{spans}}
)
SELECT t._key_id, t._place, t._deleted, f._midnight AS _from, e._midnight AS _to
FROM trimmed t
JOIN {{midnights}} f ON f._at = t._from
LEFT JOIN {{midnights}} e ON e._at = t._to
WHERE t._to IS NULL OR e._midnight > f._midnight

-- name: summary
-- inputs: stage, last_row_id, timeline
-- The other tool's row ids are kept only if each version has one of its own that is still free.
SELECT COUNT(CASE WHEN NOT t._deleted THEN 1 END) AS _versions,
       (SELECT COUNT(*) FROM {{stage}} WHERE NOT _deleted) AS _offered,
       MIN(t._from) AS _earliest, MAX(COALESCE(t._to, t._from)) AS _latest,
       COUNT(DISTINCT CASE WHEN s._given_id > {{last_row_id}} THEN s._given_id END) = COUNT(*) AS _keeps_ids,
       MAX(s._given_id) AS _last_given_id
FROM {{timeline}} t
JOIN {{stage}} s ON s._place = t._place

-- name: insert
-- inputs: versions, columns(column), keeps_row_ids, last_row_id, load, source, timeline, stage
-- Write the versions. One that equals its neighbour stays a version of its own, as it was.
INSERT INTO {{versions}} (
    {{#columns}}{{column}}, {{/columns}}_key_id, _row_id, _version, _valid_from, _valid_to, _hash,
    _load, _source, _line, _place, _delivered_at, _refreshed_at, _pinned, _created)
SELECT {{#columns}}s.{{column}}, {{/columns}}t._key_id,
{{#keeps_row_ids}}
       s._given_id,
{{/keeps_row_ids}}
{{^keeps_row_ids}}
       {{last_row_id}} + ROW_NUMBER() OVER (ORDER BY t._from, t._place),
{{/keeps_row_ids}}
       ROW_NUMBER() OVER by_time, t._from, t._to, s._hash,
       {{load}}, COALESCE(s._origin, {{source}}), s._line, COALESCE(s._position, s._place),
       -- A version's last update is the delivery that closed it, and so began the next.
       COALESCE(s._delivered,
                CASE WHEN LAG(t._to) OVER by_time = t._from THEN LAG(s._updated) OVER by_time END,
                CASE WHEN t._to IS NULL AND s._updated < t._from + INTERVAL '1' DAY THEN s._updated END,
                s._from),
       CASE WHEN t._to IS NULL THEN s._updated END,
       COALESCE(LAG(t._to) OVER by_time = t._from AND LAG(s._hash) OVER by_time = s._hash, FALSE),
       {{load}}
FROM {{timeline}} t
JOIN {{stage}} s ON s._place = t._place
WHERE NOT t._deleted
WINDOW by_time AS (PARTITION BY t._key_id ORDER BY t._from)

-- name: add_delivery
-- inputs: load, table_name, at
-- At its last boundary, the imported history speaks for every key.
INSERT INTO varve_meta.deliveries (load_id, table_name, delivered_at, stated_at, scope, spares_keys)
VALUES ({{load}}, {{table_name}}, {{at}}, {{at}}, 'all', FALSE)
