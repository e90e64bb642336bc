-- step: coverage/last_key_id
SELECT COALESCE(MAX(_key_id), 0) FROM "varve_store"."customer__keys"

-- step: sieve/stamp
-- What tells the table's history up to that load, and its present definition, from every other,
-- also in a copy of the warehouse.
SELECT *
FROM (
    SELECT COUNT(*) AS entries, MAX(load_id) AS last_load
    FROM varve_meta.loads
    WHERE table_name = 'customer' AND load_id <= 1
) logged
CROSS JOIN (
    SELECT loaded_at, digest
    FROM varve_meta.loads
    WHERE table_name = 'customer' AND load_id <= 1
    ORDER BY load_id DESC
    LIMIT 1
) latest
CROSS JOIN (
    SELECT MAX(revision) AS revision
    FROM varve_meta.models
    WHERE kind = 'table' AND name = 'customer'
) defined

-- step: reading the cache

-- step: the sieve

-- step: stage/whole
-- Stage the delivery, with each row's hash.
SELECT "id", "name", "city", 
       varve_hash('sha256-128', 2, "name", 3, "city") AS _hash,
       TIMESTAMP '2024-01-02 00:00:00.000000' AS _delivered_at,
       FALSE AS _deleted,
       _part, _line, _place, _problem, _record, _fingerprint
FROM "varve_input"() AS delivered

-- step: sieve/unticked
SELECT CAST(unnest(string_split(ids, ',')[2:]) AS BIGINT) AS _key_id
FROM (SELECT unnest(string_split(groups, ';')) AS ids FROM (VALUES (',7,9')) AS listed (groups))

-- step: sieve/prior
CREATE OR REPLACE TABLE "varve_work"."work_prior" AS
-- The open versions that no record repeated. Those of the staged keys are among them.
SELECT *
FROM (
    SELECT _key_id, "id", _version, _hash
    FROM (SELECT * FROM "varve_store"."customer__versions" WHERE _retired IS NULL AND _valid_to IS NULL) held
    WHERE _key_id IN (SELECT _key_id FROM "varve_work"."work_unticked" m)
) v

-- step: sieve/others
CREATE OR REPLACE TABLE "varve_work"."work_others" AS
-- The other staged keys that have an id: those that come back, and those that came twice.
SELECT "id", _key_id
FROM "varve_store"."customer__keys"
WHERE "id" IN (
    SELECT s."id"
    FROM "varve_work"."work_stage" s
    LEFT JOIN "varve_work"."work_prior" v ON v."id" = s."id"
    WHERE v._key_id IS NULL)

-- step: sieve/suspects
-- The staged keys that may have been ticked as well.
SELECT _key_id FROM "varve_work"."work_others"

-- step: validate/bad_rows
SELECT _part, _line, _problem, COUNT(*) OVER () AS _total
FROM "varve_work"."work_stage"
WHERE _problem IS NOT NULL
ORDER BY _place
LIMIT 10

-- step: validate/has_duplicates
SELECT COUNT(*) FROM (
    SELECT 1 AS _twice FROM "varve_work"."work_stage" s
    WHERE _problem IS NULL
    GROUP BY "id"
    HAVING COUNT(*) > 1
) repeated

-- step: coverage/add_deliveries
-- Record when the load speaks, and for which keys.
INSERT INTO varve_meta.deliveries (load_id, table_name, delivered_at, stated_at, scope, spares_keys)
SELECT 2, 'customer', delivered_at, stated_at, 'all', FALSE
FROM (VALUES
    (TIMESTAMP '2024-01-02 00:00:00.000000', TIMESTAMP '2024-01-02 00:00:00.000000')
) AS times (delivered_at, stated_at)

-- step: coverage/add_keys
-- Give each new key its id.
INSERT INTO "varve_store"."customer__keys" ("id", _key_id)
SELECT "id", 
       30 + ROW_NUMBER() OVER (ORDER BY _place)
FROM (
    SELECT "id", MIN(_place) AS _place
    FROM "varve_work"."work_stage" s
    LEFT JOIN (SELECT "id" AS _known FROM (SELECT "id", _key_id FROM "varve_work"."work_prior"
UNION ALL
SELECT "id", _key_id FROM "varve_work"."work_others"
UNION ALL
SELECT "id", _key_id FROM "varve_store"."customer__keys" WHERE _key_id > 30) k) k ON k._known = s."id"
    WHERE "id" IS NOT NULL AND k._known IS NULL
    GROUP BY "id"
) unseen

-- step: coverage/keyed
CREATE OR REPLACE TABLE "varve_work"."work_keyed" AS
-- Each row's key id, with just what it takes to tell whether the row is news.
SELECT k._key_id, s._place, s._part, s._hash, s._delivered_at, s._deleted,
       CASE WHEN s._problem IS NULL THEN TRUE ELSE FALSE END AS _good, s._fingerprint
FROM "varve_work"."work_stage" s
JOIN (SELECT "id", _key_id FROM "varve_work"."work_prior"
UNION ALL
SELECT "id", _key_id FROM "varve_work"."work_others"
UNION ALL
SELECT "id", _key_id FROM "varve_store"."customer__keys" WHERE _key_id > 30) k ON k."id" = s."id"

-- step: diff/label
CREATE OR REPLACE TABLE "varve_work"."work_difference" AS
-- Label the rows that differ from the table at the delivery's time. The others change nothing.
SELECT * FROM (
    SELECT s._key_id, s._place, v._version AS _held_version,
           CASE WHEN s._deleted = TRUE THEN CASE WHEN v._key_id IS NOT NULL THEN 'removed' END
                WHEN v._key_id IS NULL THEN 'added'
                WHEN s._hash <> v._hash THEN 'changed'
           END AS _change
    FROM "varve_work"."work_keyed" s
    LEFT JOIN "varve_work"."work_prior" v ON v._key_id = s._key_id
    WHERE s._good = TRUE
) labelled
WHERE _change IS NOT NULL
UNION ALL
SELECT _key_id, NULL, NULL, 'removed' FROM (SELECT v._key_id
FROM "varve_work"."work_unticked" v
LEFT JOIN (SELECT _key_id FROM "varve_work"."work_keyed" k) s ON s._key_id = v._key_id
WHERE s._key_id IS NULL) absent

-- step: diff/count
-- Count the difference.
SELECT COUNT(CASE WHEN _change = 'added' THEN 1 END) AS added,
       COUNT(CASE WHEN _change = 'changed' THEN 1 END) AS changed,
       COUNT(CASE WHEN _change = 'removed' THEN 1 END) AS removed,
       COUNT(CASE WHEN _change = 'refreshed' THEN 1 END) AS refreshed
FROM "varve_work"."work_difference"

-- step: write/merge
-- Close the versions that the delivery ends, and open those that it begins.
MERGE INTO "varve_store"."customer__versions" /* only marks */ v
USING (
    SELECT NULL, s."id", s."name", s."city", d._key_id, d._row_id, d._version,
           TIMESTAMP '2024-01-02 00:00:00.000000', s._hash, 2, 'tuesday.csv', CAST(NULL AS BIGINT), s._line, s._place, TIMESTAMP '2024-01-02 00:00:00.000000', FALSE, 2
    FROM "varve_work"."work_stage" s
    JOIN (
        SELECT d._key_id, d._place,
               30 + ROW_NUMBER() OVER (ORDER BY d._place) AS _row_id,
               COALESCE(d._held_version, e._versions, 0) + 1 AS _version
        FROM "varve_work"."work_difference" d
        LEFT JOIN (
            -- A key that comes back goes on from its last version.
            SELECT _key_id, MAX(_version) AS _versions
            FROM "varve_store"."customer__versions"
            WHERE _retired IS NULL AND _valid_to IS NOT NULL
              AND _key_id IN (SELECT _key_id FROM "varve_work"."work_difference"
                              WHERE _change = 'added' AND _key_id <= 30)
            GROUP BY _key_id
        ) e ON e._key_id = d._key_id
        WHERE d._change <> 'removed'
    ) d ON d._place = s._place
    UNION ALL
    SELECT _key_id, NULL, NULL, NULL, NULL, NULL, NULL,
           TIMESTAMP '2024-01-02 00:00:00.000000', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL
    FROM "varve_work"."work_difference"
    WHERE _change <> 'added'
) m (_ended, "id", "name", "city", _key_id, _row_id, _version,
    _valid_from, _hash, _load, _source, _contract, _line, _place, _delivered_at, _pinned, _created)
ON v._key_id = m._ended AND v._retired IS NULL AND v._valid_to IS NULL
   AND v._key_id IN (SELECT _key_id FROM "varve_work"."work_difference")
WHEN MATCHED THEN UPDATE SET _valid_to = m._valid_from, _closed = 2
WHEN NOT MATCHED AND m._ended IS NULL THEN INSERT ("id", "name", "city", _key_id, _row_id, _version,
    _valid_from, _hash, _load, _source, _contract, _line, _place, _delivered_at, _pinned, _created)
VALUES (m."id", m."name", m."city", m._key_id, m._row_id, m._version, m._valid_from, m._hash, m._load,
        m._source, m._contract, m._line, m._place, m._delivered_at, m._pinned, m._created)

-- step: log/append
-- Log what was done.
INSERT INTO varve_meta.loads (
    load_id, table_name, mode, delivered_at, stated_at, loaded_at, user_name,
    source, digest, entity, delivery, contract,
    row_count, added, changed, removed, duplicates, rejected, suppressed,
    undoes, compared_with, earliest_at, latest_at, has_row_times, ends_with_line_end,
    column_numbers, flags, rules, watermark, last_row_id,
    versions, roles, inferences, parts, named_at)
VALUES (
    2, 'customer', 'full', TIMESTAMP '2024-01-02 00:00:00.000000', TIMESTAMP '2024-01-02 00:00:00.000000', :now, :user,
    'tuesday.csv', '91b680e8b4737a1dbf75f633d2d3efd8', CAST(NULL AS VARCHAR), CAST(NULL AS VARCHAR), CAST(NULL AS BIGINT),
    30, 1, 1, 1, 0, 0, 0,
    CAST(NULL AS BIGINT), 1, TIMESTAMP '2024-01-02 00:00:00.000000', TIMESTAMP '2024-01-02 00:00:00.000000', FALSE, TRUE,
    '1,2,3', '', 'b57555d150f403063c30b1eb0abffee37b7f6aa3', CAST(NULL AS VARCHAR), 32,
    2, '{}', CAST(NULL AS VARCHAR), '[{"name":"tuesday.csv","bytes":"91b680e8b4737a1dbf75f633d2d3efd8"}]', CAST(NULL AS TIMESTAMP(6)))

