-- Erases a key: finding it, removing it, and keeping it out of later deliveries. docs/erasure.md
-- tells what is left.

-- name: secret
-- inputs: table_name
{{! The secret of the table's fingerprints. }}
SELECT MAX(secret) FROM varve_meta.erased_keys WHERE table_name = {{table_name}}

-- name: wanted
-- inputs: secret, fingerprint, wanted_key(is_null, type, column)
{{! The wanted key's fingerprint, and the secret behind it. }}
SELECT {{secret}} AS secret, {{fingerprint}} AS fingerprint
FROM (
    SELECT {{#wanted_key}}{{#is_null}}CAST(NULL AS {{type}}){{/is_null}}{{^is_null}}{{>ask/key_value}}{{/is_null}} AS {{column}}{{^last}}, {{/last}}{{/wanted_key}}
) wanted

-- name: find_key
-- inputs: keys, match
SELECT _key_id
FROM (SELECT * FROM {{keys}} WHERE {{match}} IS NOT NULL) v
{{>ask/key_filter}}

-- name: blank_ids
-- inputs: keys, match
{{! The ids whose key was erased or lost. }}
SELECT _key_id FROM {{keys}} WHERE {{match}} IS NULL

-- name: find_lost_key
-- inputs: versions, blank_ids
{{! Looks among their versions, for a key that only former columns can hold. }}
SELECT DISTINCT _key_id
FROM (SELECT * FROM {{versions}} WHERE _key_id IN ({{blank_ids}})) v
{{>ask/key_filter}}

-- name: find_erasure
-- inputs: table_name, wanted
{{! The load that erased the wanted key, or 0. }}
SELECT COALESCE(MAX(load_id), 0)
FROM varve_meta.erased_keys
WHERE table_name = {{table_name}} AND fingerprint = (
    SELECT fingerprint FROM (
{{wanted}}
    ) erased)

-- name: count_earlier
{{! The erasures in the whole warehouse. }}
SELECT COUNT(*) FROM varve_meta.loads WHERE mode = 'erase'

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
    target VARCHAR NOT NULL,               -- the table whose key it was
    secret VARCHAR NOT NULL,               -- these two as in the target's erased_keys
    fingerprint {{binary_type}} NOT NULL
)

-- name: its_versions
-- inputs: versions
{{! The key's versions, which keep_counts reads as `versions`. }}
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
-- A partition that held no other key would give away a part of this one.
DELETE FROM {{partitions}}
WHERE _partition IN (
    SELECT _partition
    FROM (SELECT {{>hash/partition}} AS _partition, _key_id FROM {{keys}} WHERE {{match}} IS NOT NULL) k
    GROUP BY _partition
    HAVING MIN(_key_id) = MAX(_key_id) AND MIN(_key_id) IN ({{>erase/key_ids}}))
{{#has_former}}
   -- Withdrawn loads may have had it in another type, and their partitions are of no more use.
   OR _load IN (SELECT load_id FROM varve_meta.loads WHERE undone_by IS NOT NULL)
{{/has_former}}

-- name: blank_key
-- inputs: keys, key(column), composite, stores_key_hash
-- The id stays taken, because the coverage of earlier deltas still names it.
UPDATE {{keys}}
SET {{#key}}{{column}} = NULL{{^last}}, {{/last}}{{/key}}{{#composite}}, _key = NULL{{/composite}}{{#stores_key_hash}}, _key_hash = NULL{{/stores_key_hash}}
WHERE _key_id IN ({{>erase/key_ids}})

-- name: remember
-- inputs: table_name, load, wanted
INSERT INTO varve_meta.erased_keys (table_name, load_id, secret, fingerprint)
SELECT {{table_name}}, {{load}}, secret, fingerprint
FROM (
{{wanted}}
) erased

-- name: lift
-- inputs: erasure
DELETE FROM varve_meta.erased_keys WHERE load_id = {{erasure}}

-- name: suppressed
-- inputs: stage, fingerprint, table_name
-- makes: suppressed_rows
-- The staged rows of erased keys.
SELECT *
FROM {{stage}} s
WHERE {{fingerprint}} IN (SELECT fingerprint FROM varve_meta.erased_keys WHERE table_name = {{table_name}})

-- name: suppress
-- inputs: stage, suppressed_rows
DELETE FROM {{stage}} WHERE _place IN (SELECT _place FROM {{suppressed_rows}})

-- name: count_standing
-- inputs: table_name
{{! The table's erasures that were not lifted. }}
SELECT COUNT(CASE WHEN mode = 'erase' THEN 1 END) - COUNT(CASE WHEN mode = 'lift' THEN 1 END)
FROM varve_meta.loads
WHERE table_name = {{table_name}}

-- name: keyed_text
-- inputs: secret
{{! What a fingerprint is the digest of. }}
({{secret}} || {{>hash/encode_key}})

-- name: key_ids
-- inputs: key_ids(key_id)
{{! The ids that the key is stored under. }}
{{#key_ids}}{{key_id}}{{^last}}, {{/last}}{{/key_ids}}
