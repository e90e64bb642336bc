-- Staging after the sieve (docs/sieve.md), and what its cache must know. `unticked` has the ids of
-- the open versions that no record repeated; stage.sql describes the other relations.

-- name: stamp
-- inputs: table_name
-- What tells this state of the table from every other, also in a copy of the warehouse.
SELECT *
FROM (
    SELECT COUNT(*) AS entries, MAX(load_id) AS last_load
    FROM varve_meta.loads
    WHERE table_name = {{table_name}}
) logged
CROSS JOIN (
    SELECT loaded_at, digest
    FROM varve_meta.loads
    WHERE table_name = {{table_name}}
    ORDER BY load_id DESC
    LIMIT 1
) latest
CROSS JOIN (
    SELECT MAX(revision) AS revision
    FROM varve_meta.models
    WHERE kind = 'table' AND name = {{table_name}}
) defined

-- name: prior
-- inputs: composite, match, overwritten(column), held, has_partition, stage
-- makes: prior
-- The open versions that no record repeated. Those of the staged keys are among them.
SELECT *
FROM (
    SELECT _key_id, {{#composite}}{{>hash/key}} AS {{/composite}}{{match}}, _version, _hash{{#overwritten}}, {{column}}{{/overwritten}}
    FROM {{held}} held
    WHERE {{>sieve/is_unticked}}
) v
{{#has_partition}}
WHERE {{match}} IN (SELECT {{match}} FROM {{stage}} s)
{{/has_partition}}

-- name: others
-- inputs: match, keys, stage, prior
-- makes: others
-- The other staged keys that have an id: those that come back, and those that came twice.
SELECT {{match}}, _key_id
FROM {{keys}}
WHERE {{match}} IN (
    SELECT s.{{match}}
    FROM {{stage}} s
    LEFT JOIN {{prior}} v ON v.{{match}} = s.{{match}}
    WHERE v._key_id IS NULL)

-- name: other_ids
-- inputs: others
SELECT _key_id FROM {{others}}

-- name: known
-- inputs: match, prior, others, keys, last_key_id
-- makes: known
SELECT {{match}}, _key_id FROM {{prior}}
UNION ALL
SELECT {{match}}, _key_id FROM {{others}}
UNION ALL
SELECT {{match}}, _key_id FROM {{keys}} WHERE _key_id > {{last_key_id}}

-- name: unticked_keys
-- inputs: keys, unticked
-- makes: unmatched
SELECT * FROM {{keys}} WHERE _key_id IN (SELECT _key_id FROM {{unticked}})

-- name: changed_fingerprints
-- inputs: keyed, difference
-- What the cache must say from now on of the keys that the sieve let through.
SELECT _key_id, TRUE AS _is_open, _fingerprint FROM {{keyed}} WHERE _good AND NOT _deleted
UNION ALL
SELECT _key_id, FALSE, NULL FROM {{difference}} WHERE _change = 'removed'
ORDER BY 1

-- name: all_fingerprints
-- inputs: held, keyed, has_repeats, repeats
-- What a new cache must say of each open version. `repeats` has the rows that were sifted out.
SELECT h._key_id, TRUE AS _is_open, p._fingerprint
FROM {{held}} h
LEFT JOIN (
    SELECT _key_id, _fingerprint FROM {{keyed}} WHERE _good AND NOT _deleted
{{#has_repeats}}
    UNION ALL
    SELECT _key_id, _fingerprint FROM {{repeats}} r
{{/has_repeats}}
) p ON p._key_id = h._key_id
ORDER BY 1

-- name: is_unticked
-- inputs: unticked
_key_id IN (SELECT _key_id FROM {{unticked}})
