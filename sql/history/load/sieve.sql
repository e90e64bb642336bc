-- Staging after the sieve (docs/internals/sieve.md), and what its cache must know. `unticked` has
-- the ids of the open versions that no record repeated, or for a delta those of the staged keys;
-- stage.sql describes the other relations.

-- name: stamp
-- inputs: table_name, known_at
-- What tells the table's history up to that load, and its present definition, from every other,
-- also in a copy of the warehouse.
SELECT *
FROM (
    SELECT COUNT(*) AS entries, MAX(load_id) AS last_load
    FROM varve_meta.loads
    WHERE table_name = {{table_name}} AND load_id <= {{known_at}}
) logged
CROSS JOIN (
    SELECT loaded_at, digest
    FROM varve_meta.loads
    WHERE table_name = {{table_name}} AND load_id <= {{known_at}}
    ORDER BY load_id DESC
    LIMIT 1
) latest
CROSS JOIN (
    SELECT MAX(revision) AS revision
    FROM varve_meta.models
    WHERE kind = 'table' AND name = {{table_name}}
) defined

-- name: outdated
-- inputs: known_at, is_late, at, overwritten(column), tracks_source, tracks_contract, versions, most
-- The keys whose version is no longer like the one that was open at that load, and whether they
-- have one.
WITH touched AS (
    SELECT _key_id, _hash, _source, _contract{{#overwritten}}, {{column}}{{/overwritten}},
           COALESCE(_created <= {{known_at}} AND (_retired IS NULL OR _retired > {{known_at}})
                    AND (_valid_to IS NULL OR _closed > {{known_at}}), FALSE) AS _held,
           _retired IS NULL AND {{#is_late}}_valid_from <= {{at}} AND (_valid_to IS NULL OR _valid_to > {{at}}){{/is_late}}{{^is_late}}_valid_to IS NULL{{/is_late}} AS _holds
    FROM {{versions}}
    WHERE _created > {{known_at}} OR _closed > {{known_at}} OR _retired > {{known_at}}
{{#is_late}}
       OR _valid_from > {{at}} OR _valid_to > {{at}}
{{/is_late}}
)
SELECT COALESCE(a._key_id, b._key_id), a._key_id IS NOT NULL
FROM (SELECT * FROM touched WHERE _held AND NOT _holds) b
FULL JOIN (SELECT * FROM touched WHERE _holds AND NOT _held) a ON a._key_id = b._key_id
WHERE a._hash IS DISTINCT FROM b._hash
{{#overwritten}}
   OR a.{{column}} IS DISTINCT FROM b.{{column}}
{{/overwritten}}
{{#tracks_source}}
   OR a._source IS DISTINCT FROM b._source
{{/tracks_source}}
{{#tracks_contract}}
   OR a._contract IS DISTINCT FROM b._contract
{{/tracks_contract}}
LIMIT {{most}}

-- name: unsettled
-- inputs: held, has_events, events, previous_full, may_correct, at, most
-- The keys of which a record may say something new though it repeats their version: its own time
-- counts again, or it corrects the `ignore` values that the version began with.
SELECT _key_id, TRUE
FROM {{held}} held
WHERE FALSE
{{#has_events}}
   OR _key_id IN (SELECT _key_id FROM {{events}} WHERE {{previous_full}} IS NULL OR _at > {{previous_full}})
{{/has_events}}
{{#may_correct}}
   OR _valid_from = {{at}}
{{/may_correct}}
LIMIT {{most}}

-- name: previous_batch
-- inputs: corrected_load, at
SELECT MAX(stated_at) FROM varve_meta.deliveries WHERE load_id = {{corrected_load}} AND stated_at < {{at}}

-- name: staged_ids
-- inputs: keys, match, stage
-- makes: unticked
SELECT _key_id FROM {{keys}} WHERE {{match}} {{>sieve/among}}SELECT {{match}} FROM {{stage}} s{{>sieve/end_among}}

-- name: prior
-- inputs: composite, match, overwritten(column), tracks_source, tracks_contract, may_correct,
--         ignored(column), held, has_partition, stage
-- makes: prior
-- The open versions that no record repeated. Those of the staged keys are among them.
SELECT *
FROM (
    SELECT _key_id, {{#composite}}{{>hash/key}} AS {{/composite}}{{match}}, _version, _hash{{#overwritten}}, {{column}}{{/overwritten}}{{!
    }}{{#tracks_source}}, _source{{/tracks_source}}{{#tracks_contract}}, _contract{{/tracks_contract}}{{!
    }}{{#may_correct}}, _valid_from{{#ignored}}, {{column}}{{/ignored}}{{/may_correct}}
    FROM {{held}} held
    WHERE {{>sieve/is_marked}}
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
WHERE {{match}} {{>sieve/among}}
    SELECT s.{{match}}
    FROM {{stage}} s
    LEFT JOIN {{prior}} v ON v.{{match}} = s.{{match}}
    WHERE v._key_id IS NULL{{>sieve/end_among}}

-- name: suspects
-- inputs: is_full, others, unticked
-- The staged keys that may have been ticked as well.
SELECT _key_id FROM {{#is_full}}{{others}}{{/is_full}}{{^is_full}}{{unticked}}{{/is_full}}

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
-- inputs: is_restated, statements, at, difference
-- What the cache must say from now on of the keys that the sieve let through.
{{#is_restated}}
SELECT s._key_id, s._present, p._fingerprint
FROM {{statements}} s
LEFT JOIN ({{>sieve/fingerprints}}) p ON p._key_id = s._key_id
WHERE s._at = {{at}}
{{/is_restated}}
{{^is_restated}}
SELECT _key_id, TRUE, _fingerprint FROM ({{>sieve/fingerprints}}) p
UNION ALL
SELECT _key_id, FALSE, NULL FROM {{difference}} WHERE _change = 'removed'
{{/is_restated}}

-- name: all_fingerprints
-- inputs: held
-- What a new cache must say of each open version.
SELECT h._key_id, TRUE AS _is_open, p._fingerprint
FROM {{held}} h
LEFT JOIN ({{>sieve/fingerprints}}) p ON p._key_id = h._key_id
ORDER BY 1

-- name: fingerprints
-- inputs: keyed, has_row_times, has_repeats, repeats
{{! Of the rows that alone speak for their key. `repeats` has those that were sifted out. }}
SELECT _key_id, _fingerprint FROM {{keyed}} WHERE _good AND NOT _deleted{{#has_row_times}}
AND _key_id IN (SELECT _key_id FROM {{keyed}} GROUP BY _key_id HAVING COUNT(*) = 1){{/has_row_times}}{{#has_repeats}}
UNION ALL
SELECT _key_id, _fingerprint FROM {{repeats}} r{{/has_repeats}}

-- name: mark
{{! Readies `is_marked`, where an engine has a faster test than a join. }}

-- name: is_marked
-- inputs: chosen
{{! Whether the relation `chosen` has this _key_id. }}
_key_id {{>sieve/among}}SELECT _key_id FROM {{chosen}} m{{>sieve/end_among}}

-- name: among
{{! With `end_among`, IN for a query that gives few values after the sieve. }}
IN (

-- name: end_among
)
