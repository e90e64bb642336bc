-- Erases the keys that keys.sql has found, and lifts erasures.
-- docs/how-to/erase-data.md tells what is left.

-- name: secret
-- inputs: table_name
{{! The secret of the table's fingerprints. }}
SELECT MAX(secret) FROM varve_meta.erased_keys WHERE table_name = {{table_name}}

-- name: create_keys
-- inputs: binary_type
-- The erased keys that loads leave out.
CREATE TABLE varve_meta.erased_keys (
    table_name VARCHAR NOT NULL,
    load_id BIGINT NOT NULL,               -- of the erasure
    secret VARCHAR NOT NULL,               -- random, and the same for all keys of a table
    fingerprint {{binary_type}} NOT NULL   -- SHA-256 of the secret and the key's encoding
)

-- name: create_counts
-- The part of each load's counts that erased keys made, so that the log can still be verified.
CREATE TABLE varve_meta.erased_counts (
    load_id BIGINT NOT NULL,
    added BIGINT NOT NULL,
    changed BIGINT NOT NULL,
    removed BIGINT NOT NULL
)

-- name: create_references
-- inputs: binary_type
-- The erased keys of other tables, where loads leave out the rows that refer to them.
CREATE TABLE varve_meta.erased_references (
    table_name VARCHAR NOT NULL,
    load_id BIGINT NOT NULL,               -- of the erasure in that table's log
    column_names VARCHAR NOT NULL,         -- that hold the key, as a list option is written
    numbers VARCHAR NOT NULL,              -- for each, 1 if that part of the key is a whole number, u if a uuid
    target VARCHAR NOT NULL,               -- the table whose key it was
    secret VARCHAR NOT NULL,               -- these two as in the target's erased_keys
    fingerprint {{binary_type}} NOT NULL
)

-- name: count
-- inputs: versions, rejects
{{! The keys, stored versions and rejected rows that go, and the first time that this changes. }}
SELECT (SELECT COUNT(*) FROM ({{>erase/key_ids}}) ids),
       (SELECT COUNT(*) FROM {{versions}} WHERE _key_id IN ({{>erase/key_ids}}) AND _retired IS DISTINCT FROM _created),
       (SELECT COUNT(*) FROM {{rejects}} WHERE _key_id IN ({{>erase/key_ids}})),
       (SELECT {{>erase/earliest}} FROM {{versions}} WHERE _key_id IN ({{>erase/key_ids}}))

-- name: earliest
-- inputs: is_pruned, pruned_to
{{! Of some keys' versions. Where a prune has taken the first, it is the beginning of time. }}
MIN({{#is_pruned}}CASE WHEN _valid_from <= {{pruned_to}} AND (_version > 1 OR _valid_to = _valid_from){{!
}} THEN TIMESTAMP '0001-01-01 00:00:00.000000' ELSE _valid_from END{{/is_pruned}}{{^is_pruned}}_valid_from{{/is_pruned}})

-- name: its_versions
-- inputs: versions
{{! The keys' versions, which keep_counts reads as `versions`. }}
(SELECT * FROM {{versions}} WHERE _key_id IN ({{>erase/key_ids}})) AS erased

-- name: keep_counts
INSERT INTO varve_meta.erased_counts (load_id, added, changed, removed)
{{>verify/recount}}
SELECT load_id, added, changed, removed FROM recounted WHERE added + changed + removed > 0

-- name: delete
-- inputs: target
DELETE FROM {{target}} WHERE _key_id IN ({{>erase/key_ids}})

-- name: forget_partition
-- inputs: partitions, keys, match, has_former
-- A partition that held no other key would give away a part of these.
DELETE FROM {{partitions}}
WHERE _partition IN (
    SELECT k._partition
    FROM (SELECT {{>hash/partition}} AS _partition, _key_id FROM {{keys}} WHERE {{match}} IS NOT NULL) k
    LEFT JOIN ({{>erase/key_ids}}) e ON e._key_id = k._key_id
    GROUP BY k._partition
    HAVING COUNT(e._key_id) = COUNT(*))
{{#has_former}}
   -- Withdrawn loads may have had it in another type, and their partitions are of no more use.
   OR _load IN (SELECT load_id FROM varve_meta.loads WHERE undone_by IS NOT NULL)
{{/has_former}}

-- name: blank_key
-- inputs: keys
-- The id stays taken, because the coverage of earlier deltas still names it.
UPDATE {{keys}}
SET {{>erase/no_key}}
WHERE _key_id IN ({{>erase/key_ids}})

-- name: no_key
-- inputs: key(column), composite, stores_key_hash
{{#key}}{{column}} = NULL{{^last}}, {{/last}}{{/key}}{{#composite}}, _key = NULL{{/composite}}{{#stores_key_hash}}, _key_hash = NULL{{/stores_key_hash}}

-- name: remember
-- inputs: table_name, load, secret, fingerprint, erasing, place
INSERT INTO varve_meta.erased_keys (table_name, load_id, secret, fingerprint)
SELECT {{table_name}}, {{load}}, {{secret}}, {{fingerprint}}
FROM (
    SELECT DISTINCT _encoding FROM {{erasing}}
    WHERE _table = {{place}} AND _key_id IS NOT NULL AND _encoding IS NOT NULL
) erased

-- name: bar_references
-- inputs: table_name, load, column_names, numbers, target_name, secret, fingerprint, erasing, target
INSERT INTO varve_meta.erased_references (
    table_name, load_id, column_names, numbers, target, secret, fingerprint)
SELECT {{table_name}}, {{load}}, {{column_names}}, {{numbers}}, {{target_name}}, {{secret}}, fingerprint
FROM (
    SELECT {{fingerprint}} AS fingerprint FROM {{erasing}} WHERE _table = {{target}} AND _encoding IS NOT NULL
    EXCEPT
    SELECT fingerprint FROM varve_meta.erased_references
    WHERE table_name = {{table_name}} AND column_names = {{column_names}}
) unbarred

-- name: lifted
-- inputs: table_name, has_references
{{! Each erasure that the lift concerns, and how many of its fingerprints stay. }}
SELECT table_name, load_id, COUNT(*) - COUNT(l._fingerprint)
FROM (
    SELECT table_name, load_id, table_name AS target, fingerprint FROM varve_meta.erased_keys
{{#has_references}}
    UNION ALL
    SELECT table_name, load_id, target, fingerprint FROM varve_meta.erased_references
{{/has_references}}
) e
LEFT JOIN ({{>erase/lifted_fingerprints}}) l ON e.target = {{table_name}} AND l._fingerprint = e.fingerprint
GROUP BY table_name, load_id
HAVING COUNT(l._fingerprint) > 0
ORDER BY load_id

-- name: lift
-- inputs: table_name
DELETE FROM varve_meta.erased_keys
WHERE table_name = {{table_name}} AND fingerprint IN ({{>erase/lifted_fingerprints}})

-- name: lift_references
-- inputs: table_name
DELETE FROM varve_meta.erased_references
WHERE target = {{table_name}} AND fingerprint IN ({{>erase/lifted_fingerprints}})

-- name: count_standing
-- inputs: table_name
{{! The table's erasures of keys that were not wholly lifted. }}
SELECT COUNT(CASE WHEN mode = 'erase' THEN 1 END) - COUNT(CASE WHEN mode = 'lift' THEN 1 END)
FROM varve_meta.loads
WHERE table_name = {{table_name}} AND flags IS NULL

-- name: keyed_text
-- inputs: secret, encoding
{{! What a fingerprint is the digest of. }}
({{secret}} || {{encoding}})

-- name: key_ids
-- inputs: erasing, place
{{! The ids that the table's keys are stored under. }}
SELECT DISTINCT _key_id FROM {{erasing}} WHERE _table = {{place}} AND _key_id IS NOT NULL

-- name: lifted_fingerprints
-- inputs: fingerprint, erasing
SELECT DISTINCT {{fingerprint}} AS _fingerprint FROM {{erasing}} WHERE _erased_by IS NOT NULL
