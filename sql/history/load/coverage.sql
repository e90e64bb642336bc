-- For which keys a load speaks, and when. docs/internals/storage.md tells why that is kept.
-- `keyed` has each staged row's _key_id, _place, _part, _hash, _delivered_at, _deleted and _good. In a
-- timed delivery it also has _at and _sequence, as a statement has.

-- name: last_key_id
-- inputs: keys
SELECT COALESCE(MAX(_key_id), 0) FROM {{keys}}

-- name: add_deliveries
-- inputs: load, table_name, scope, has_rejects, times(delivered_at, at)
-- Record when the load speaks, and for which keys.
INSERT INTO varve_meta.deliveries (load_id, table_name, delivered_at, stated_at, scope, spares_keys)
SELECT {{load}}, {{table_name}}, delivered_at, stated_at, {{scope}}, {{has_rejects}}
FROM (VALUES
{{#times}}
    ({{delivered_at}}, {{at}}){{^last}},{{/last}}
{{/times}}
) AS times (delivered_at, stated_at)

-- name: add_keys
-- inputs: keys, stores_key_hash, last_key_id, stage, match, known, key(column), composite
-- Give each new key its id.
INSERT INTO {{keys}} ({{>coverage/key_columns}}{{#stores_key_hash}}_key_hash, {{/stores_key_hash}}_key_id)
SELECT {{>coverage/key_columns}}{{#stores_key_hash}}{{>hash/key_hash}}, {{/stores_key_hash}}
       {{last_key_id}} + ROW_NUMBER() OVER (ORDER BY _place)
FROM (
    SELECT {{>coverage/key_columns}}MIN(_place) AS _place
    FROM {{stage}} s
    LEFT JOIN (SELECT {{match}} AS _known FROM {{known}} k) k ON k._known = s.{{match}}
    WHERE {{match}} IS NOT NULL AND k._known IS NULL
    GROUP BY {{#key}}{{column}}{{^last}}, {{/last}}{{/key}}{{#composite}}, _key{{/composite}}
) unseen

-- name: keyed
-- inputs: untracked(column), has_fingerprints, may_succeed, stage, known, match
-- makes: keyed
-- Each row's key id, with just what it takes to tell whether the row is news.
SELECT k._key_id, s._place, s._part, s._hash, s._delivered_at, s._deleted,
       CASE WHEN s._problem IS NULL THEN TRUE ELSE FALSE END AS _good{{#untracked}}, s.{{column}}{{/untracked}}{{#has_fingerprints}}, s._fingerprint{{/has_fingerprints}}{{>coverage/timing}}{{!
       }}{{#may_succeed}}, s._row_time{{/may_succeed}}
FROM {{stage}} s
JOIN {{known}} k ON k.{{match}} = s.{{match}}

-- name: add_first_keys
-- inputs: keys, stores_key_hash, stage
-- In a first load a row's place serves as its key's id, which saves two joins.
INSERT INTO {{keys}} ({{>coverage/key_columns}}{{#stores_key_hash}}_key_hash, {{/stores_key_hash}}_key_id)
SELECT {{>coverage/key_columns}}{{#stores_key_hash}}{{>hash/key_hash}}, {{/stores_key_hash}}_place
FROM {{stage}} s

-- name: keyed_by_place
-- inputs: stage
-- makes: keyed
SELECT _place AS _key_id, _delivered_at, TRUE AS _good{{>coverage/timing}} FROM {{stage}} s

-- name: add_appended_keys
-- inputs: keys, stores_key_hash, last_key_id, stage, match
-- Each appended row gets an id of its own, a rejected one too.
INSERT INTO {{keys}} ({{>coverage/key_columns}}{{#stores_key_hash}}_key_hash, {{/stores_key_hash}}_key_id)
SELECT {{>coverage/key_columns}}{{#stores_key_hash}}{{>hash/key_hash}}, {{/stores_key_hash}}{{last_key_id}} + _place
FROM {{stage}} s
WHERE {{match}} IS NOT NULL

-- name: keyed_as_appended
-- inputs: last_key_id, untracked(column), stage, match
-- makes: keyed
SELECT {{last_key_id}} + s._place AS _key_id, s._place, s._part, s._hash, s._delivered_at, s._deleted,
       s._problem IS NULL AS _good{{#untracked}}, s.{{column}}{{/untracked}}
FROM {{stage}} s
WHERE s.{{match}} IS NOT NULL

-- name: timing
-- inputs: is_timed, sequenced
{{#is_timed}}, {{>write/moment}} AS _at, {{#sequenced}}s._sequence{{/sequenced}}{{^sequenced}}CAST(NULL AS DECIMAL(38, 9)){{/sequenced}} AS _sequence{{/is_timed}}

-- name: add_ranges
-- inputs: ranges, load, has_repeats, keyed, delivered_at, repeats
-- A delta speaks for the keys that it holds: keep them as runs of key ids.
INSERT INTO {{ranges}} (_load, _delivered_at, _bucket, _first_id, _last_id)
SELECT {{load}}, _delivered_at, _bucket, MIN(_key_id), MAX(_key_id)
FROM (
    SELECT _delivered_at, _key_id, {{>coverage/bucket}} AS _bucket,
           _key_id - ROW_NUMBER() OVER (ORDER BY _delivered_at, _key_id) AS _run
{{^has_repeats}}
    FROM {{keyed}} s
    WHERE _good = TRUE
{{/has_repeats}}
{{#has_repeats}}
    FROM (
        SELECT _delivered_at, _key_id FROM {{keyed}} WHERE _good
        UNION ALL
        SELECT {{delivered_at}}, _key_id FROM {{repeats}}
    ) s
{{/has_repeats}}
) numbered
GROUP BY _delivered_at, _bucket, _run

-- name: add_partitions
-- inputs: partitions, load, stage, has_repeats, delivered_at, partition(column), held, unmatched,
--         has_suppressed, suppressed_rows, keys
-- A full delivery speaks for the partitions that it holds.
INSERT INTO {{partitions}} (_load, _delivered_at, _partition)
SELECT DISTINCT {{load}}, _delivered_at, {{>hash/partition}}
FROM {{stage}} s
WHERE _problem IS NULL
{{#has_repeats}}
UNION
SELECT {{load}}, {{delivered_at}}, {{>hash/partition}}
FROM (
    SELECT DISTINCT {{#partition}}{{column}}{{^last}}, {{/last}}{{/partition}}
    FROM {{held}} v
    WHERE NOT EXISTS (SELECT 1 FROM {{unmatched}} u WHERE u._key_id = v._key_id)
) repeated
{{/has_repeats}}
{{#has_suppressed}}
UNION
-- An erased key's row still speaks for the other keys of its partition.
SELECT {{load}}, _delivered_at, {{>hash/partition}}
FROM {{suppressed_rows}} s
WHERE _problem IS NULL AND {{>hash/partition}} IN (SELECT {{>hash/partition}} FROM {{keys}} k)
{{/has_suppressed}}

-- name: add_entity
-- inputs: partitions, load, partition(type, column), entity
-- Where the entity is the only partition, a full delivery speaks for it even without rows.
INSERT INTO {{partitions}} (_load, _delivered_at, _partition)
SELECT {{load}}, _delivered_at, {{>hash/partition}}
FROM (
    SELECT delivered_at AS _delivered_at{{#partition}}, CAST({{entity}} AS {{type}}) AS {{column}}{{/partition}}
    FROM varve_meta.deliveries
    WHERE load_id = {{load}}
) entity

-- name: keep_rejects
-- inputs: rejects, load, stage, keys, match, appends, last_key_id
INSERT INTO {{rejects}} (_load, _key_id, _source, _line, _reason, _record)
SELECT {{load}}, k._key_id, {{>write/source}}, s._line, s._problem, s._record
FROM {{stage}} s
LEFT JOIN {{keys}} k ON k.{{match}} = s.{{match}}{{#appends}} AND k._key_id = {{last_key_id}} + s._place{{/appends}}
WHERE s._problem IS NOT NULL

-- name: add_spared
-- inputs: spared, load, keyed
-- A delivery says nothing about the key of a rejected row.
INSERT INTO {{spared}} (_load, _delivered_at, _key_id)
SELECT DISTINCT {{load}}, d.delivered_at, s._key_id
FROM {{keyed}} s
JOIN varve_meta.deliveries d
  ON d.load_id = {{load}} AND (s._delivered_at = d.delivered_at OR s._delivered_at IS NULL)
WHERE NOT s._good

-- name: add_events
-- inputs: events, load, statements, is_full, has_absences
-- Remember every row time: a boundary can be merged away and be needed again.
INSERT INTO {{events}} (_load, _key_id, _at, _sequence)
SELECT {{load}}, _key_id, _at, _sequence
FROM {{statements}} s
{{#is_full}}
WHERE _at <> _delivered_at
{{/is_full}}
{{^is_full}}
{{#has_absences}}
WHERE _place IS NOT NULL
{{/has_absences}}
{{/is_full}}

-- name: key_columns
-- inputs: key(column), composite
{{#key}}{{column}}, {{/key}}{{#composite}}_key, {{/composite}}

-- name: bucket
{{! Ranges never cross a bucket, so that finding a key's ranges is a join on equality. }}
CAST((_key_id - _key_id % 4096) / 4096 AS BIGINT)

-- name: standing
-- inputs: table_name
{{! A load joins the log as its last step, so this never holds the running one. }}
SELECT d.load_id, d.delivered_at, d.stated_at, d.scope, d.spares_keys, l.mode
FROM varve_meta.deliveries d
JOIN varve_meta.loads l ON l.load_id = d.load_id
WHERE d.table_name = {{table_name}} AND l.undone_by IS NULL

-- name: by_key
-- inputs: affected, ranges, has_partition, keys, partitions
{{! What the deliveries in `relevant` that name their keys said about those in `affected`. }}
SELECT a._key_id, d.stated_at AS _at, d.load_id AS _load, d.delivered_at AS _delivered_at
FROM {{affected}} a
JOIN {{ranges}} r
  ON r._bucket = a._bucket AND a._key_id BETWEEN r._first_id AND r._last_id
JOIN relevant d ON d.load_id = r._load AND d.delivered_at = r._delivered_at
WHERE d.stated_at >= a._first_at
{{#has_partition}}
UNION ALL
SELECT a._key_id, d.stated_at, d.load_id, d.delivered_at
FROM {{affected}} a
JOIN (SELECT _key_id, {{>hash/partition}} AS _partition FROM {{keys}}) k ON k._key_id = a._key_id
JOIN {{partitions}} p ON p._partition = k._partition
JOIN relevant d ON d.load_id = p._load AND d.delivered_at = p._delivered_at
WHERE d.stated_at >= a._first_at
{{/has_partition}}

-- name: not_spared
-- inputs: spared
NOT EXISTS (SELECT 1 FROM {{spared}} x
            WHERE x._key_id = c._key_id AND x._load = c._load AND x._delivered_at = c._delivered_at)
