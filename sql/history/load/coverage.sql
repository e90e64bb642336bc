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

-- name: add_events
-- inputs: events, load, statements, is_full
-- Remember every row time: a boundary can be merged away and be needed again.
INSERT INTO {{events}} (_load, _key_id, _at, _sequence)
SELECT {{load}}, _key_id, _at, _sequence
FROM {{statements}}
{{#is_full}}
WHERE _at <> _delivered_at
{{/is_full}}

-- name: add_partitions
-- inputs: partitions, whole_entity, load, stage, is_sifted, delivered_at, partition(column, type),
--         keys, sifted, has_suppressed, suppressed_rows, entity
-- A full delivery speaks for the partitions that it holds.
INSERT INTO {{partitions}} (_load, _delivered_at, _partition)
{{^whole_entity}}
SELECT DISTINCT {{load}}, _delivered_at, {{>hash/partition}}
FROM {{stage}} s
WHERE _problem IS NULL
{{#is_sifted}}
UNION
SELECT {{load}}, {{delivered_at}}, {{>hash/partition}}
FROM (SELECT DISTINCT {{#partition}}{{column}}{{^last}}, {{/last}}{{/partition}} FROM {{keys}} WHERE _key_id IN (SELECT _unchanged FROM {{sifted}} u)) k
{{/is_sifted}}
{{#has_suppressed}}
UNION
-- An erased key's row still speaks for the other keys of its partition.
SELECT {{load}}, _delivered_at, {{>hash/partition}}
FROM {{suppressed_rows}} s
WHERE _problem IS NULL AND {{>hash/partition}} IN (SELECT {{>hash/partition}} FROM {{keys}} k)
{{/has_suppressed}}
{{/whole_entity}}
{{#whole_entity}}
SELECT {{load}}, _delivered_at, {{>hash/partition}}
FROM (
    SELECT delivered_at AS _delivered_at{{#partition}}, CAST({{entity}} AS {{type}}) AS {{column}}{{/partition}}
    FROM varve_meta.deliveries
    WHERE load_id = {{load}}
) entity
{{/whole_entity}}

-- name: add_ranges
-- inputs: ranges, load, keyed
-- A delta speaks for the keys that it holds: keep them as runs of key ids.
INSERT INTO {{ranges}} (_load, _delivered_at, _bucket, _first_id, _last_id)
SELECT {{load}}, _delivered_at, _bucket, MIN(_key_id), MAX(_key_id)
FROM (
    SELECT _delivered_at, _key_id, {{>coverage/bucket}} AS _bucket,
           _key_id - ROW_NUMBER() OVER (ORDER BY _delivered_at, _key_id) AS _run
    FROM {{keyed}} s
    WHERE _good
) numbered
GROUP BY _delivered_at, _bucket, _run

-- name: add_spared
-- inputs: spared, load, keyed
-- A delivery says nothing about the key of a rejected row.
INSERT INTO {{spared}} (_load, _delivered_at, _key_id)
SELECT DISTINCT {{load}}, d.delivered_at, s._key_id
FROM {{keyed}} s
JOIN varve_meta.deliveries d
  ON d.load_id = {{load}} AND (s._delivered_at = d.delivered_at OR s._delivered_at IS NULL)
WHERE NOT s._good

-- name: bucket
{{! Ranges never cross a bucket, so that finding a key's ranges is a join on equality. }}
CAST((_key_id - _key_id % 4096) / 4096 AS BIGINT)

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

-- name: standing
-- inputs: table_name
{{! A load joins the log as its last step, so this never holds the running one. }}
SELECT d.load_id, d.delivered_at, d.stated_at, d.scope, d.spares_keys, l.mode
FROM varve_meta.deliveries d
JOIN varve_meta.loads l ON l.load_id = d.load_id
WHERE d.table_name = {{table_name}} AND l.undone_by IS NULL
