-- Checks a table's invariants. Each check gives _check, _key_id and _detail for what is wrong, and
-- runs as the `findings` of `report`.

-- name: timeline
-- inputs: is_pruned, pruned_to, tracks_source, tracks_contract, versions
{{! Each version against its predecessor. Reports the first thing that is wrong with it. }}
SELECT _check, _key_id,
       'version ' || CAST(_version AS VARCHAR) || ', number ' || CAST(place AS VARCHAR)
       || ' in time order, runs from ' || {{>verify/start}}
       || coalesce(' to ' || {{>verify/end}}, ' on') AS _detail
FROM (
    SELECT _key_id, _version, _valid_from, _valid_to, row_number() OVER timeline AS place,
           CASE
{{#is_pruned}}
           WHEN _retired IS NOT NULL THEN CASE WHEN row_number() OVER timeline > 1 THEN 'pruned version' END
           WHEN _valid_to <= {{pruned_to}} THEN 'pruned version'
{{/is_pruned}}
           WHEN _valid_to <= _valid_from THEN 'empty version'
           WHEN row_number() OVER timeline > 1 AND lag(_valid_to) OVER timeline IS NULL
               THEN CASE WHEN _valid_to IS NULL THEN 'several open versions' ELSE 'overlap' END
           WHEN lag(_valid_to) OVER timeline > _valid_from THEN 'overlap'
{{^is_pruned}}
           WHEN _version <> row_number() OVER timeline THEN 'version number'
{{/is_pruned}}
{{#is_pruned}}
           WHEN _valid_from > {{pruned_to}} AND _version <> coalesce(lag(_version) OVER timeline, 0) + 1
               THEN 'version number'
{{/is_pruned}}
           WHEN NOT _pinned
                AND lag(_valid_to) OVER timeline = _valid_from
{{#tracks_source}}
                AND lag(_source) OVER timeline IS NOT DISTINCT FROM _source
{{/tracks_source}}
{{#tracks_contract}}
                AND lag(_contract) OVER timeline IS NOT DISTINCT FROM _contract
{{/tracks_contract}}
                AND lag(_hash) OVER timeline = _hash THEN 'equal neighbours'
           END AS _check
    FROM {{versions}}
    WHERE {{#is_pruned}}{{>storage/is_numbered}}{{/is_pruned}}{{^is_pruned}}_retired IS NULL{{/is_pruned}}
    WINDOW timeline AS (PARTITION BY _key_id ORDER BY _valid_from, _version)
) AS checked
WHERE _check IS NOT NULL

-- name: row_ids
-- inputs: versions
{{! No two versions share a _row_id. }}
SELECT 'row id' AS _check, min(_key_id) AS _key_id,
       CAST(count(*) AS VARCHAR) || ' versions have _row_id ' || CAST(_row_id AS VARCHAR) AS _detail
FROM {{versions}}
WHERE _retired IS NULL
GROUP BY _row_id
HAVING count(*) > 1

-- name: keys
-- inputs: appends, keys, match, key(column), has_former, versions, composite, stores_key_hash, key_digest
{{! Keys and their ids match one to one, unless rows are appended, and the stored encodings are right. }}
SELECT 'key id' AS _check, min(_key_id) AS _key_id,
       'the key is listed ' || CAST(count(*) AS VARCHAR) || ' times' AS _detail
FROM {{keys}}
WHERE {{match}} IS NOT NULL AND NOT {{appends}}
GROUP BY {{#key}}{{column}}{{^last}}, {{/last}}{{/key}}
HAVING count(*) > 1
UNION ALL
SELECT 'key id', _key_id, CAST(count(*) AS VARCHAR) || ' keys share one _key_id'
FROM {{keys}}
GROUP BY _key_id
HAVING count(*) > 1
UNION ALL
SELECT 'key id', v._key_id,
       'the key of the version from ' || {{>verify/start}} || ' is not that of its _key_id'
FROM {{#has_former}}(SELECT * FROM {{versions}} WHERE NOT {{>storage/is_frozen}}){{/has_former}}{{^has_former}}{{versions}}{{/has_former}} AS v
LEFT JOIN {{keys}} AS k ON k._key_id = v._key_id
WHERE k._key_id IS NULL{{#key}} OR k.{{column}} IS DISTINCT FROM v.{{column}}{{/key}}
{{#composite}}
UNION ALL
SELECT 'key encoding', _key_id, '_key does not match the values'
FROM {{keys}}
WHERE _key IS DISTINCT FROM NULLIF({{>hash/encode_key}}, '')
{{/composite}}
{{#stores_key_hash}}
UNION ALL
SELECT 'key encoding', _key_id, '_key_hash does not match the values'
FROM {{keys}}
WHERE {{match}} IS NOT NULL AND _key_hash IS DISTINCT FROM {{key_digest}}
{{/stores_key_hash}}

-- name: hashes
-- inputs: versions, row_digest, has_former
{{! Each _hash is that of its values. }}
SELECT 'hash' AS _check, _key_id,
       'the values of the version from ' || {{>verify/start}} || ' do not match its _hash' AS _detail
FROM {{versions}}
WHERE _hash IS DISTINCT FROM {{row_digest}}
{{#has_former}}
  AND NOT {{>storage/is_frozen}}
{{/has_former}}

-- name: loads
-- inputs: table_name, versions
{{! Versions name only loads of the log, and no undone one. }}
WITH logged AS (
    SELECT load_id, undone_by FROM varve_meta.loads WHERE table_name = {{table_name}}
)
SELECT 'unknown load' AS _check, _key_id,
       'the version from ' || {{>verify/start}} || ' names a load that the log lacks' AS _detail
FROM {{versions}}
WHERE _load NOT IN (SELECT load_id FROM logged)
   OR _created NOT IN (SELECT load_id FROM logged)
   OR _closed NOT IN (SELECT load_id FROM logged)
   OR _retired NOT IN (SELECT load_id FROM logged)
UNION ALL
SELECT 'undone load', _key_id,
       'the version from ' || {{>verify/start}} || ' comes from load ' || CAST(_load AS VARCHAR)
       || ', which was undone'
FROM {{versions}}
WHERE _retired IS NULL AND _load IN (SELECT load_id FROM logged WHERE undone_by IS NOT NULL)

-- name: counts
-- inputs: has_erasures
{{! The log's counts are those that the rows give. }}
{{>verify/recount}}
SELECT 'load counts' AS _check, CAST(NULL AS BIGINT) AS _key_id,
       'load ' || CAST(l.load_id AS VARCHAR) || ' logged added, changed, removed as '
       || concat_ws(', ', CAST(l.added AS VARCHAR), CAST(l.changed AS VARCHAR), CAST(l.removed AS VARCHAR))
       || ', but the rows give '
       || concat_ws(', ', CAST(r.added AS VARCHAR), CAST(r.changed AS VARCHAR), CAST(r.removed AS VARCHAR)) AS _detail
FROM logged AS l
{{^has_erasures}}
JOIN recounted AS r
{{/has_erasures}}
{{#has_erasures}}
JOIN (
    SELECT load_id, sum(added) AS added, sum(changed) AS changed, sum(removed) AS removed
    FROM (SELECT * FROM recounted UNION ALL SELECT * FROM varve_meta.erased_counts) AS parts
    GROUP BY load_id
) AS r
{{/has_erasures}}
  ON r.load_id = l.load_id
WHERE l.added <> r.added OR l.removed <> r.removed OR (l.has_its_hashes AND l.changed <> r.changed)

-- name: report
-- inputs: findings, keys, key(column)
{{! Names the key of each finding; by its id where the keys table has lost it. }}
SELECT f._check,
       CASE WHEN k._key_id IS NULL THEN '_key_id ' || CAST(f._key_id AS VARCHAR)
            ELSE {{>verify/key_text}} END,
       f._detail
FROM (
{{findings}}
) AS f
LEFT JOIN {{keys}} AS k ON k._key_id = f._key_id
ORDER BY f._check{{>common/text_by_bytes}}, {{#key}}k.{{column}}{{>common/by_bytes}} NULLS LAST, {{/key}}f._key_id,
         f._detail{{>common/text_by_bytes}}

-- name: recount
-- inputs: table_name, is_rewritten, known_from, is_pruned, pruned_to, versions, former(until)
{{! Defines `logged` and `recounted`, by load. Only a row that was created, closed or retired between
    the two states of knowledge can differ between them, so only those rows are looked at. An
    erasure that has rewritten a derived table's past leaves nothing to count the earlier loads by. A
    replacement that took columns out may have numbered them anew, and then compared by value. }}
WITH logged AS (
    SELECT load_id, coalesce(compared_with, load_id - 1) AS base, stated_at, added, changed, removed,
           load_id > (SELECT coalesce(max(rehashed_after), 0) FROM varve_meta.models
                      WHERE kind = 'table' AND name = {{table_name}})
           {{#former}}AND NOT (load_id = {{until}} + 1 AND coalesce(compared_with, load_id) < {{until}}) {{/former}}AS has_its_hashes
    FROM varve_meta.loads
    WHERE table_name = {{table_name}} AND added IS NOT NULL AND stated_at IS NOT NULL
      AND load_id > (SELECT coalesce(max(load_id), 0) FROM varve_meta.loads
                     WHERE table_name = {{table_name}}
                       AND (mode = 'overwrite' OR mode = 'erase' AND {{>log/is_derived}} AND earliest_at IS NOT NULL))
{{#is_rewritten}}
      AND coalesce(compared_with, load_id - 1) >= {{known_from}}{{#is_pruned}} AND stated_at >= {{pruned_to}}{{/is_pruned}}
{{/is_rewritten}}
),
steps AS (
    SELECT l.load_id, l.base, l.stated_at, s.load_id AS step
    FROM logged AS l
    JOIN varve_meta.loads AS s ON s.load_id > l.base AND s.load_id <= l.load_id
    WHERE s.table_name = {{table_name}}
),
touches AS (
    SELECT _created AS step, _key_id, _hash, _valid_from, _valid_to, _created, _closed, _retired
    FROM {{versions}}
    UNION ALL
    SELECT _closed, _key_id, _hash, _valid_from, _valid_to, _created, _closed, _retired
    FROM {{versions}} WHERE _closed IS NOT NULL
    UNION ALL
    SELECT _retired, _key_id, _hash, _valid_from, _valid_to, _created, _closed, _retired
    FROM {{versions}} WHERE _retired IS NOT NULL
),
compared AS (
    SELECT load_id,
           max(CASE WHEN _created <= base AND (_retired IS NULL OR _retired > base)
                     AND (_valid_to IS NULL OR _valid_to > stated_at OR _closed > base)
                    THEN {{>verify/ordered_hash}} END) AS old_hash,
           max(CASE WHEN _created <= load_id AND (_retired IS NULL OR _retired > load_id)
                     AND (_valid_to IS NULL OR _valid_to > stated_at OR _closed > load_id)
                    THEN {{>verify/ordered_hash}} END) AS new_hash
    FROM touches
    JOIN steps ON steps.step = touches.step
    WHERE _valid_from <= stated_at
    GROUP BY load_id, _key_id
),
recounted AS (
    SELECT l.load_id,
           count(*) FILTER (WHERE old_hash IS NULL AND new_hash IS NOT NULL) AS added,
           count(*) FILTER (WHERE old_hash <> new_hash) AS changed,
           count(*) FILTER (WHERE old_hash IS NOT NULL AND new_hash IS NULL) AS removed
    FROM logged AS l
    LEFT JOIN compared AS c ON c.load_id = l.load_id
    GROUP BY l.load_id
)

-- name: ordered_hash
{{! _hash in a form that max takes. }}
_hash

-- name: key_text
-- inputs: key()
{{! A key's values, for people to read. }}
concat_ws(', '{{#key}}, coalesce({{>common/as_text}}, 'NULL'){{/key}})

-- name: start
{{! A version's start, for people to read; `end` likewise. }}
CAST(_valid_from AS VARCHAR)

-- name: end
CAST(_valid_to AS VARCHAR)
