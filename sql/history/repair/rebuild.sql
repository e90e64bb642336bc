-- Writes a table's history anew, under another definition. The scope is that of the new one, whose
-- `versions` and `keys` lie beside `old_versions` and `old_keys`. With `rekeys`, keys get new ids.

-- name: start_anew
-- inputs: old_versions
-- A derived table's rows need not fit its new key, since they are all worked out again.
DELETE FROM {{old_versions}}

-- name: keep_last_id
-- inputs: keys, old_keys
-- So that its new keys get no id that an old one had.
INSERT INTO {{keys}} (_key_id) SELECT MAX(_key_id) FROM {{old_keys}} HAVING COUNT(*) > 0

-- name: disagreement
-- inputs: old_key_text, left, right, old_versions
{{! The first version in which two columns that are to be merged have different values. }}
SELECT _valid_from, {{old_key_text}}, {{left}}, {{right}}, COUNT(*) OVER ()
FROM {{old_versions}}
WHERE _retired IS NULL AND {{left}} <> {{right}}
ORDER BY _valid_from, _key_id
LIMIT 1

-- name: empty_key
-- inputs: old_key_text, old_versions, key(column)
{{! The first version that has no value in any column of the new key. }}
SELECT _valid_from, {{old_key_text}}, COUNT(*) OVER ()
FROM {{old_versions}}
WHERE _retired IS NULL AND _row_id IN (
    SELECT _row_id FROM ({{>rebuild/remodelled}}) r
    WHERE _retired IS NULL{{#key}} AND {{column}} IS NULL{{/key}})
ORDER BY _valid_from, _key_id
LIMIT 1

-- name: copy_keys
-- inputs: remodelled_key(column), old_keys
{{>rebuild/insert_keys}}_key_id
FROM (SELECT {{#remodelled_key}}{{>rebuild/value}} AS {{column}}, {{/remodelled_key}}_key_id FROM {{old_keys}}) k

-- name: new_keys
-- inputs: old_keys, key(column)
-- No id is given twice, since other tables may have stored the old ones.
{{>rebuild/insert_keys}}
       (SELECT COALESCE(MAX(_key_id), 0) FROM {{old_keys}}) + ROW_NUMBER() OVER (ORDER BY _first)
FROM (
    SELECT {{#key}}{{column}}, {{/key}}MIN(_row_id) AS _first
    FROM ({{>rebuild/remodelled}}) r
    WHERE _retired IS NULL
    GROUP BY {{#key}}{{column}}{{^last}}, {{/last}}{{/key}}
) k

-- name: appended_keys
-- inputs: key(column), old_keys
-- An appended row keeps its id under any key.
{{>rebuild/insert_keys}}_key_id
FROM (
    SELECT DISTINCT {{#key}}r.{{column}}, {{/key}}o._key_id
    FROM {{old_keys}} o
    LEFT JOIN ({{>rebuild/remodelled}}) r ON r._key_id = o._key_id AND r._retired IS NULL
) k

-- name: marks
-- inputs: rekeys, tracks_source, tracks_contract, has_lasting, lasting(), composite, keys, match
-- makes: marks
-- Each version with its new key and hash, and just what it takes to compare it with its neighbours.
SELECT {{#rekeys}}k._key_id, v._key_id AS _old_id, 1 AS _version{{/rekeys}}{{^rekeys}}v._key_id, v._version{{/rekeys}},
       v._row_id, v._valid_from, v._valid_to, v._closed, v._hash, v._is_reloaded
{{#tracks_source}}
     , v._source
{{/tracks_source}}
{{#tracks_contract}}
     , v._contract
{{/tracks_contract}}
{{#has_lasting}}
     , v._lasting, v._lasting <> '' OR v._load IN ({{>restate/bringers}}) AS _speaks_of_lasting
{{/has_lasting}}
FROM (
    SELECT r.*, {{>hash/row}} AS _hash{{#composite}}, {{>hash/key}} AS _key{{/composite}},
{{#has_lasting}}
           (''{{#lasting}}{{>hash/append}}{{/lasting}}) AS _lasting,
{{/has_lasting}}
           _pinned AND _valid_from IN (SELECT stated_at FROM ({{>coverage/standing}}) d WHERE mode = 'reload') AS _is_reloaded
    FROM ({{>rebuild/remodelled}}) r
    WHERE _retired IS NULL
) v
{{#rekeys}}
JOIN {{keys}} k ON k.{{match}} = v.{{match}}
{{/rekeys}}

-- name: overlap
-- inputs: keys, old_key_text, old_keys
{{! The first time at which two rows had one new key: that key, and the old keys of both. }}
WITH overlap AS (
    SELECT *, COUNT(*) OVER () AS _total
    FROM (
        SELECT _key_id, _old_id, _valid_from, LAG(_old_id) OVER by_time AS _other_id,
               LAG(_valid_to) OVER by_time AS _other_end
        FROM ({{>rebuild/shared_marks}}) m
        WINDOW by_time AS (PARTITION BY _key_id ORDER BY _valid_from, _old_id)
    ) compared
    WHERE _other_id IS NOT NULL AND (_other_end IS NULL OR _other_end > _valid_from)
    ORDER BY _valid_from, _key_id
    LIMIT 1
)
SELECT o._valid_from,
       (SELECT {{>verify/key_text}} FROM {{keys}} k WHERE k._key_id = o._key_id),
       (SELECT {{old_key_text}} FROM {{old_keys}} k WHERE k._key_id = o._other_id),
       (SELECT {{old_key_text}} FROM {{old_keys}} k WHERE k._key_id = o._old_id),
       o._total
FROM overlap o

-- name: runs
-- inputs: tracks_source, tracks_contract, has_lasting, marks
-- makes: runs
-- Each run of equal neighbours becomes one version. A reload keeps them apart, and so does a
-- retired column, whose values no load can bring again.
WITH compared AS (
    SELECT m.*, FIRST_VALUE(_version) OVER by_time AS _first_version,
           COALESCE(LAG(_valid_to) OVER by_time = _valid_from AND LAG(_hash) OVER by_time = _hash
{{#tracks_source}}
                    AND LAG(_source) OVER by_time IS NOT DISTINCT FROM _source
{{/tracks_source}}
{{#tracks_contract}}
                    AND LAG(_contract) OVER by_time IS NOT DISTINCT FROM _contract
{{/tracks_contract}}
                    , FALSE) AS _is_equal,
           _is_reloaded{{#has_lasting}} OR _speaks_of_lasting AND _lasting IS DISTINCT FROM LAG(_lasting) OVER by_time{{/has_lasting}} AS _stays_apart
    FROM ({{>rebuild/shared_marks}}) m
    WINDOW by_time AS (PARTITION BY _key_id ORDER BY _valid_from)
),
bounded AS (
    SELECT c.*, LEAD(_stays_apart OR NOT _is_equal, 1, TRUE) OVER by_time AS _ends,
           COUNT(CASE WHEN _stays_apart OR NOT _is_equal THEN 1 END) OVER by_time AS _ordinal
    FROM compared c
    WINDOW by_time AS (PARTITION BY _key_id ORDER BY _valid_from)
),
paired AS (
    SELECT _key_id, _row_id, _first_version - 1 + _ordinal AS _version,
           CASE WHEN _ends THEN _row_id ELSE LEAD(_row_id) OVER by_time END AS _last_id,
           CASE WHEN _ends THEN _valid_to ELSE LEAD(_valid_to) OVER by_time END AS _valid_to,
           CASE WHEN _ends THEN _closed ELSE LEAD(_closed) OVER by_time END AS _closed,
           _is_reloaded OR _is_equal AS _pinned, _stays_apart OR NOT _is_equal AS _begins
    FROM bounded
    WHERE _ends OR _stays_apart OR NOT _is_equal
    WINDOW by_time AS (PARTITION BY _key_id ORDER BY _valid_from)
)
SELECT _key_id, _row_id, _version, _last_id, _valid_to, _closed, _pinned FROM paired WHERE _begins
UNION ALL
SELECT _key_id, _row_id, _version, _row_id, _valid_to, _closed, _is_reloaded
FROM {{marks}} m
WHERE NOT EXISTS (SELECT 1 FROM ({{>rebuild/shared_keys}}) s WHERE s._key_id = m._key_id)

-- name: insert
-- inputs: columns(column, is_overwritten), has_overwritten, overwritten(column), runs
-- A version is its run's first row, with the end and the `overwrite` values of the last.
{{>rebuild/insert_versions}}
FROM (
    SELECT {{#columns}}{{#is_overwritten}}z{{/is_overwritten}}{{^is_overwritten}}v{{/is_overwritten}}.{{column}}, {{/columns}}
           r._key_id, r._row_id, r._version, v._valid_from, r._valid_to,
           v._load, v._source, v._contract, v._line, v._place, v._delivered_at,
{{#has_overwritten}}
           COALESCE(z._refreshed_at,
                    CASE WHEN FALSE{{#overwritten}} OR z.{{column}} IS DISTINCT FROM v.{{column}}{{/overwritten}} THEN z._delivered_at END,
                    v._refreshed_at) AS _refreshed_at,
{{/has_overwritten}}
{{^has_overwritten}}
           v._refreshed_at,
{{/has_overwritten}}
           r._pinned, v._created, r._closed, v._retired
    FROM ({{>rebuild/remodelled}}) v
    JOIN {{runs}} r ON r._row_id = v._row_id
{{#has_overwritten}}
    JOIN ({{>rebuild/remodelled}}) z ON z._row_id = r._last_id AND z._retired IS NULL
{{/has_overwritten}}
    WHERE v._retired IS NULL
) collapsed

-- name: copy_remnants
{{>rebuild/insert_versions}}
FROM ({{>rebuild/remodelled}}) r
WHERE _retired = _created

-- name: lost
-- inputs: marks, versions
{{! As a check of verify.sql: every old version lies within a new one that has its tracked values. }}
SELECT 'rebuild' AS _check, m._key_id,
       'the version from ' || CAST(m._valid_from AS VARCHAR) || ' would be lost' AS _detail
FROM (SELECT {{>rebuild/span}} FROM {{marks}}) m
LEFT JOIN (SELECT {{>rebuild/span}} FROM {{versions}} WHERE _retired IS NULL) v
  ON v._key_id = m._key_id AND v._hash = m._hash AND v._valid_from <= m._valid_from
 AND v._until >= m._until AND v._is_open >= m._is_open
WHERE v._key_id IS NULL

-- name: span
{{! So that the join has only comparisons. With any other condition, DuckDB tries each pair of rows. }}
_key_id, _hash, _valid_from, COALESCE(_valid_to, TIMESTAMP '9999-12-31 23:59:59.999999') AS _until,
       CASE WHEN _valid_to IS NULL THEN 1 ELSE 0 END AS _is_open

-- name: forget_withdrawn_rejects
-- inputs: rejects
DELETE FROM {{rejects}} WHERE _load IN (SELECT load_id FROM varve_meta.loads WHERE undone_by IS NOT NULL)

-- name: rekey_rejects
-- inputs: rejects, marks
-- So that an erasure still finds them, where the old key always had one new key.
MERGE INTO {{rejects}} r
USING (
    SELECT _old_id, MIN(_key_id) AS _key_id
    FROM {{marks}}
    WHERE _old_id IN (SELECT _key_id FROM {{rejects}})
    GROUP BY _old_id
    HAVING MIN(_key_id) = MAX(_key_id)
) m ON m._old_id = r._key_id
WHEN MATCHED THEN UPDATE SET _key_id = m._key_id

-- name: forget_coverage
-- inputs: coverage
DELETE FROM {{coverage}}

-- name: cover_last_time
-- inputs: events, speaker, rekeyed_to, versions
-- A later load may overrule what holds at that time, and be undone again.
INSERT INTO {{events}} (_load, _key_id, _at)
SELECT DISTINCT {{speaker}}, _key_id, {{rekeyed_to}}
FROM {{versions}}
WHERE _retired IS NULL AND (_valid_from = {{rekeyed_to}} OR _valid_to = {{rekeyed_to}})

-- name: renumber
-- inputs: was, becomes, table_name
-- The loads that brought a merged column have brought the one that it has become.
UPDATE varve_meta.loads
SET column_numbers = TRIM(BOTH ',' FROM REPLACE(',' || column_numbers || ',', ',{{was}},', ',{{becomes}},'))
WHERE table_name = {{table_name}} AND ',' || column_numbers || ',' LIKE '%,{{was}},%'

-- name: value
-- inputs: sources(source), type
{{! A column's value in the old storage. }}
COALESCE({{#sources}}{{source}}, {{/sources}}{{^sources}}NULL, {{/sources}}CAST(NULL AS {{type}}))

-- name: remodelled
-- inputs: remodelled(column), old_versions
{{! The stored rows with the new columns, and no hash. }}
SELECT {{#remodelled}}{{>rebuild/value}} AS {{column}}, {{/remodelled}}{{!
}}_key_id, _row_id, _version, _valid_from, _valid_to, _load, _source, _contract, _line, _place, {{!
}}_delivered_at, _refreshed_at, _pinned, _created, _closed, _retired FROM {{old_versions}}

-- name: shared_keys
-- inputs: marks
{{! Most keys have one version, and need no sorting. }}
SELECT _key_id FROM {{marks}} GROUP BY _key_id HAVING COUNT(*) > 1

-- name: shared_marks
-- inputs: marks
SELECT * FROM {{marks}} WHERE _key_id IN ({{>rebuild/shared_keys}})

-- name: insert_keys
-- inputs: keys, stores_key_hash, key(column), composite
{{! All but the id. }}
INSERT INTO {{keys}} ({{>coverage/key_columns}}{{#stores_key_hash}}_key_hash, {{/stores_key_hash}}_key_id)
SELECT {{#key}}{{column}}, {{/key}}{{#composite}}NULLIF({{>hash/key}}, ''), {{/composite}}{{!
}}{{#stores_key_hash}}CASE WHEN {{>hash/key}} <> '' THEN {{>hash/key_hash}} END, {{/stores_key_hash}}

-- name: insert_versions
-- inputs: versions, columns(column)
INSERT INTO {{versions}} (
    {{#columns}}{{column}}, {{/columns}}_key_id, _row_id, _version, _valid_from, _valid_to, _hash,
    _load, _source, _contract, _line, _place, _delivered_at, _refreshed_at, _pinned, _created, _closed, _retired)
SELECT {{#columns}}{{column}}, {{/columns}}_key_id, _row_id, _version, _valid_from, _valid_to, {{>hash/row}},
       _load, _source, _contract, _line, _place, _delivered_at, _refreshed_at, _pinned, _created, _closed, _retired
