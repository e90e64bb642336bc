-- Takes what an erasure in its inputs has made untrue out of a derived table, at every state of
-- knowledge. The keys concerned gather in the work table `tainted`, where _is_changed marks those
-- whose history as known now depended on what was erased.

-- name: changed
-- inputs: takes_all, versions, since
-- makes: tainted
SELECT DISTINCT _key_id, TRUE AS _is_changed
FROM {{versions}}
WHERE {{takes_all}} OR _created > {{since}} OR _closed > {{since}} OR _retired > {{since}}

-- name: encodings
-- inputs: keys, match
SELECT _key_id, {{>hash/encode_key}} AS _encoding FROM {{keys}} WHERE {{match}} IS NOT NULL

-- name: strangers
-- inputs: fingerprint, input_name, input_keys
-- makes: strangers
-- The keys that an input does not have, and whether each was erased there.
SELECT d._key_id, e.fingerprint IS NOT NULL AS _is_erased
FROM (
    SELECT _key_id, {{fingerprint}} AS fingerprint
    FROM (
        SELECT own.* FROM ({{>traces/encodings}}) own
        LEFT JOIN ({{input_keys}}) theirs ON theirs._encoding = own._encoding
        WHERE theirs._key_id IS NULL
    ) lacking
) d
LEFT JOIN (SELECT DISTINCT fingerprint FROM varve_meta.erased_keys WHERE table_name = {{input_name}}) e
  ON e.fingerprint = d.fingerprint

-- name: count_unerased
-- inputs: strangers
SELECT COUNT(*) FROM {{strangers}} WHERE NOT _is_erased

-- name: add_strangers
-- inputs: tainted, strangers
INSERT INTO {{tainted}} SELECT _key_id, TRUE FROM {{strangers}}

-- name: suspects
-- inputs: columns(column), versions, tainted
-- makes: suspects
-- The withdrawn rows of other keys whose values the history no longer has.
SELECT {{#columns}}r.{{column}}, {{/columns}}r._key_id, r._load, r._valid_from
FROM {{versions}} r
LEFT JOIN (SELECT _key_id, _hash FROM {{versions}} WHERE _retired IS NULL) l
  ON l._key_id = r._key_id AND l._hash = r._hash
LEFT JOIN {{tainted}} t ON t._key_id = r._key_id
WHERE r._retired > r._created AND l._key_id IS NULL AND t._key_id IS NULL

-- name: origins
-- inputs: suspects
SELECT DISTINCT _load, _valid_from FROM {{suspects}} ORDER BY _load, _valid_from

-- name: add_unproven
-- inputs: tainted, compared(column, name, type), suspects, load, at, has_result, result
-- Those that one delivery brought, unless its query still gives them.
INSERT INTO {{tainted}}
SELECT MAX(_key_id), FALSE
FROM (
    SELECT {{#compared}}CAST({{column}} AS {{type}}) AS {{column}}, {{/compared}}_key_id
    FROM {{suspects}} WHERE _load = {{load}} AND _valid_from = {{at}}
{{#has_result}}
    UNION ALL
    SELECT {{#compared}}CAST({{name}} AS {{type}}), {{/compared}}NULL
    FROM (
{{result}}
    ) AS proof
{{/has_result}}
) both_sides
GROUP BY {{#compared}}{{column}}{{^last}}, {{/last}}{{/compared}}
HAVING COUNT(_key_id) = COUNT(*)

-- name: summary
-- inputs: versions, tainted
{{! How many keys are concerned, and from when. }}
SELECT COUNT(DISTINCT _key_id), {{>erase/earliest}}
FROM {{versions}}
WHERE _key_id IN (SELECT _key_id FROM {{tainted}})

-- name: delete_withdrawn
-- inputs: versions, tainted
DELETE FROM {{versions}} WHERE _retired > _created AND _key_id IN (SELECT _key_id FROM {{tainted}})

-- name: delete_fixed
-- inputs: versions, takes_all, fixed_to, tainted
-- What cannot be worked out again.
DELETE FROM {{versions}}
WHERE ({{takes_all}} OR _valid_to <= {{fixed_to}})
  AND _key_id IN (SELECT _key_id FROM {{tainted}} WHERE _is_changed)

-- name: backdate
-- inputs: versions, table_name, since, renumbers, tainted
-- What is left of those keys counts as known since the first load that reached its time. If only the
-- erasure did, that is the last load before it, as of which other derived tables read this one.
MERGE INTO {{versions}} v
USING (
    WITH delivered AS (
        SELECT stated_at, load_id, MAX(CASE WHEN load_id <= {{since}} THEN load_id END) OVER () AS last_before
        FROM varve_meta.deliveries
        WHERE table_name = {{table_name}}
    ),
    reached AS (
        SELECT stated_at,
               MIN(MIN(LEAST(load_id, COALESCE(last_before, load_id)))) OVER (ORDER BY stated_at DESC) AS load_id
        FROM delivered
        GROUP BY stated_at
    )
    SELECT k._row_id, b.load_id AS _created, e.load_id AS _closed,
           CASE WHEN {{renumbers}} AND k._key_id IN (SELECT _key_id FROM {{tainted}} WHERE _is_changed)
                THEN ROW_NUMBER() OVER (PARTITION BY k._key_id ORDER BY k._valid_from)
                ELSE k._version END AS _version
    FROM (
        SELECT _key_id, _row_id, _version, _valid_from, _valid_to
        FROM {{versions}}
        WHERE _retired IS NULL AND _key_id IN (SELECT _key_id FROM {{tainted}})
    ) k
    JOIN reached b ON b.stated_at = k._valid_from
    LEFT JOIN reached e ON e.stated_at = k._valid_to
) m ON v._row_id = m._row_id AND v._retired IS NULL
WHEN MATCHED THEN UPDATE SET _created = m._created, _closed = m._closed, _version = m._version

-- name: blank_unused
-- inputs: keys, match, versions
UPDATE {{keys}}
SET {{>erase/no_key}}
WHERE _key_id IN (
    SELECT _key_id FROM {{keys}} WHERE {{match}} IS NOT NULL
    EXCEPT
    SELECT _key_id FROM {{versions}})

-- name: count_fixed
-- inputs: versions, fixed_to
{{! With the stubs, each of which keeps the key of a pruned version. }}
SELECT COUNT(*) FROM {{versions}} WHERE {{>storage/is_numbered}} AND _valid_to <= {{fixed_to}}
