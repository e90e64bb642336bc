-- Deletes what a table knew of the time before `before`.

-- name: ended
-- inputs: before
{{! The versions that go, for an archive. }}
{{>ask/timeline}}
WHERE v._valid_to <= {{before}}

-- name: count_archived
-- inputs: path
{{! In the embedded engine. It reads a column, and does not trust the file's footer. }}
SELECT COUNT(DISTINCT _row_id) FROM read_parquet({{path}}, hive_partitioning = false)

-- name: disowned
-- inputs: versions, before
-- makes: disowned
-- Rows that were once believed to reach that time, with values that did not. They go too, since
-- they repeat the values of versions that go.
SELECT r._row_id, r._created, r._retired
FROM {{versions}} r
LEFT JOIN (
    SELECT _key_id, _hash FROM {{versions}} WHERE {{>prune/holds}}
) v ON v._key_id = r._key_id AND v._hash = r._hash
WHERE r._retired > r._created AND r._valid_from < {{before}}
  AND (r._valid_to IS NULL OR r._valid_to > {{before}}) AND v._key_id IS NULL

-- name: count
-- inputs: versions, before, disowned
{{! The versions that go, and the last load before which one of the rows showed at that time or later. }}
SELECT COUNT(CASE WHEN _retired IS NULL THEN 1 END),
       GREATEST(COALESCE(MAX(_closed), 0), (SELECT COALESCE(MAX(_retired), 0) FROM {{disowned}}))
FROM {{versions}}
WHERE _valid_to <= {{before}}

-- name: last_numbers
-- inputs: versions, before
-- makes: last_numbers
-- The keys that are absent at that time, and the number of the last version that they had.
SELECT _key_id, MAX(_version) AS _version
FROM {{versions}}
WHERE {{>storage/is_numbered}} AND _valid_from <= {{before}}
GROUP BY _key_id
HAVING COUNT(CASE WHEN {{>prune/holds}} THEN 1 END) = 0

-- name: delete_versions
-- inputs: versions, before
DELETE FROM {{versions}} WHERE _valid_to <= {{before}} OR _version = 0 AND _valid_from <= {{before}}

-- name: delete_disowned
-- inputs: versions, disowned
DELETE FROM {{versions}} AS v
USING {{disowned}} d
WHERE v._row_id = d._row_id AND v._created = d._created AND v._retired = d._retired

-- name: add_stubs
-- inputs: versions, key(column), before, empty_digest, load, last_numbers, keys
-- Should such a key come back, its versions go on from that number.
INSERT INTO {{versions}} (
    {{#key}}{{column}}, {{/key}}_key_id, _row_id, _version, _valid_from, _valid_to, _hash,
    _load, _pinned, _created, _retired)
SELECT {{#key}}k.{{column}}, {{/key}}n._key_id, 0, n._version, {{before}}, {{before}}, {{empty_digest}},
       {{load}}, FALSE, {{load}}, {{load}}
FROM {{last_numbers}} n
JOIN {{keys}} k ON k._key_id = n._key_id

-- name: delete_rejects
-- inputs: rejects, table_name, before
DELETE FROM {{rejects}}
WHERE _load IN (SELECT load_id FROM varve_meta.loads WHERE table_name = {{table_name}} AND stated_at < {{before}})

-- name: delete_coverage
-- inputs: coverage, before
-- No delivery can be placed among those any more.
DELETE FROM {{coverage}} WHERE _delivered_at < {{before}}

-- name: delete_events
-- inputs: events, before
DELETE FROM {{events}} WHERE _at < {{before}}

-- name: holds
-- inputs: before
_retired IS NULL AND _valid_from <= {{before}} AND (_valid_to IS NULL OR _valid_to > {{before}})
