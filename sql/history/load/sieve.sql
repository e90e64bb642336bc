-- name: is_ended
-- inputs: difference
_key_id IN (SELECT _key_id FROM {{difference}} WHERE _change <> 'added')

-- name: is_unticked
-- inputs: unticked
_key_id IN (SELECT _key_id FROM {{unticked}})

-- name: known
-- inputs: match, prior, others
{{! The ids of the staged keys, and a few more, so that later steps need not search all keys. }}
(SELECT {{match}}, _key_id FROM {{prior}} UNION ALL SELECT {{match}}, _key_id FROM {{others}})

-- name: other_ids
-- inputs: others
SELECT _key_id FROM {{others}}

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

-- name: prints
-- inputs: is_sieved, keyed, difference, is_sifted
-- What the cache must say of each key from now on. After a sieve, only of those that it let through.
{{#is_sieved}}
SELECT _key_id, TRUE AS _is_open, _print FROM {{keyed}} WHERE _good AND NOT _deleted
UNION ALL
SELECT _key_id, FALSE, NULL FROM {{difference}} WHERE _change = 'removed'
{{/is_sieved}}
{{^is_sieved}}
SELECT h._key_id, TRUE AS _is_open, p._print
FROM ({{>load/held}}) h
LEFT JOIN (
    SELECT _key_id, _print FROM {{keyed}} WHERE _good AND NOT _deleted
{{#is_sifted}}
    UNION ALL
    {{>sieve/unchanged_prints}}
{{/is_sifted}}
) p ON p._key_id = h._key_id
{{/is_sieved}}
ORDER BY 1

-- name: prior
-- inputs: composite, match, overwritten(column), has_partition, stage
-- makes: prior
-- The open versions that no record repeated. Those of the staged keys are among them.
SELECT *
FROM (
    SELECT _key_id, {{#composite}}{{>hash/key}} AS {{/composite}}{{match}}, _version, _hash{{#overwritten}}, {{column}}{{/overwritten}}
    FROM ({{>load/held}}) held
    WHERE {{>sieve/is_unticked}}
) v
{{#has_partition}}
WHERE {{match}} IN (SELECT {{match}} FROM {{stage}} s)
{{/has_partition}}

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

-- name: unchanged_prints
-- inputs: delivered, keys, match, sifted
SELECT k._key_id, s._print
FROM {{delivered}} s
JOIN {{keys}} k ON k.{{match}} = s.{{match}}
JOIN {{sifted}} u ON u._unchanged = k._key_id

-- name: unmatched
-- inputs: has_partition, keys, unticked
{{! The versions that hold and that no record repeated. }}
{{#has_partition}}
(SELECT * FROM {{keys}} WHERE _key_id IN (SELECT _key_id FROM {{unticked}}))
{{/has_partition}}
{{^has_partition}}
{{unticked}}
{{/has_partition}}
