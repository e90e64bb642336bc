-- The type 2 history of his.customer, for SQL Server.
--
-- Readers use the views. Every version is kept in varve_store, and every load is logged in
-- varve_meta.loads. Times are in UTC. This SQL needs nothing of varve's to run.
--
-- THIS T-SQL IS UNRUN. It was written for SQL Server 2019 or later and has passed a parser, but no
-- server. Before you trust it, compare its history and hashes with those of varve load.
--
-- Run this file once: sqlcmd -b -x -I -f 65001 -i FILE. For each delivery:
--   1. Fill varve_stage.customer with its rows.
--   2. EXEC his.update_customer '2024-01-02T09:00:00', N'crm';
-- A load is one transaction: one that is refused or fails leaves no trace. Deliveries must come in
-- time order, and hold each key once.

SET QUOTED_IDENTIFIER ON;
SET ANSI_NULLS ON;
GO

-- =================================================================================================
-- The load of one delivery, in the mode 'full'.
-- =================================================================================================

CREATE OR ALTER PROCEDURE "his"."update_customer"
    @delivered_at DATETIME2(6),     -- the time for which the stage speaks, in UTC
    @source NVARCHAR(4000) = NULL,  -- a label for the log and for _source
    @max_deletes BIGINT = NULL      -- how many keys may go, or NULL for the table's own limit
AS
BEGIN
SET NOCOUNT ON;
SET XACT_ABORT ON;
DECLARE @refusal NVARCHAR(2048);
DECLARE @lock INT;
BEGIN TRANSACTION;

-- One load at a time.
EXEC @lock = sp_getapplock @Resource = N'varve warehouse', @LockMode = N'Exclusive';
IF @lock < 0
    THROW 50000, N'another load holds the warehouse', 1;

-- Refuse a load without a time, and one that was printed for another definition of the table.
SET @refusal = (SELECT REPLACE(LEFT(MIN(problem), 1000), N'%', N'%%') FROM (
SELECT N'the delivery has no time; give delivered_at' AS problem
FROM (SELECT COUNT(*) AS given, COUNT(delivered_at) AS timed FROM (SELECT @delivered_at AS delivered_at, @source AS source, @max_deletes AS max_deletes) p) counted
WHERE given <> 1 OR timed <> 1
UNION ALL
SELECT N'the table has another definition here; print the SQL again with varve sql, and run its setup'
WHERE NOT EXISTS (
    SELECT definition FROM varve_meta.models
    WHERE kind = N'table' AND name = N'customer'
      AND revision = (SELECT MAX(revision) FROM varve_meta.models WHERE kind = N'table' AND name = N'customer')
      AND definition IN (N'{"columns":[{"name":"id","number":1,"since_load":1,"stored":"id","type":"integer","type_is_declared":true},{"name":"name","number":2,"since_load":1,"stored":"name","type_is_declared":false},{"name":"city","number":3,"since_load":1,"stored":"city","type_is_declared":false}],"key":["id"],"key_kind":"given","name":"customer"}'))
UNION ALL
SELECT N'the table has erased keys, which this SQL would bring back; load it with varve'
WHERE 0 < (
    SELECT COUNT(CASE WHEN mode = N'erase' THEN 1 END) - COUNT(CASE WHEN mode = N'lift' THEN 1 END)
FROM varve_meta.loads
WHERE table_name = N'customer' AND flags IS NULL)
) problems);
IF @refusal IS NOT NULL
    THROW 50000, @refusal, 1;

-- Stage the delivery, with each row's hash. Its text is compared as the stored text is.
SELECT * INTO #work_stage FROM (
SELECT "id" AS "id", "name" COLLATE Latin1_General_100_BIN2 AS "name", "city" COLLATE Latin1_General_100_BIN2 AS "city", 
       _hash, _delivered_at, _deleted, _part, _line, _place,
       _problem COLLATE Latin1_General_100_BIN2 AS _problem
FROM (
    SELECT "id", "name", "city", 
       SUBSTRING(HASHBYTES(N'SHA2_256', CAST(CAST((N'' + COALESCE(N'2:' + CAST(DATALENGTH(CAST(CAST("name" COLLATE Latin1_General_100_BIN2_UTF8 AS VARCHAR(MAX)) AS VARBINARY(MAX))) AS NVARCHAR(MAX)) + N':' + "name", N'') + COALESCE(N'3:' + CAST(DATALENGTH(CAST(CAST("city" COLLATE Latin1_General_100_BIN2_UTF8 AS VARCHAR(MAX)) AS VARBINARY(MAX))) AS NVARCHAR(MAX)) + N':' + "city", N'')) COLLATE Latin1_General_100_BIN2_UTF8 AS VARCHAR(MAX)) AS VARBINARY(MAX))), 1, 16) AS _hash,
       (SELECT delivered_at FROM (SELECT @delivered_at AS delivered_at, @source AS source, @max_deletes AS max_deletes) p) AS _delivered_at,
       CAST(0 AS BIT) AS _deleted,
       _part, _line, _place, _problem, _record
    FROM (SELECT typed.*, 0 AS _part, CAST(NULL AS BIGINT) AS _line, CAST(NULL AS NVARCHAR(MAX)) AS _record,
       CASE WHEN "id" IS NULL THEN N'the key is empty'
       END AS _problem
FROM (
    SELECT
        CAST(s."id" AS BIGINT) AS "id",
        CAST(s."name" AS NVARCHAR(MAX)) AS "name",
        CAST(s."city" AS NVARCHAR(MAX)) AS "city",
        ROW_NUMBER() OVER (ORDER BY (SELECT NULL)) AS _place
    FROM "varve_stage"."customer" s
) typed) AS delivered
) hashed
) made;

-- What the steps below need to know of this load.
SELECT * INTO #work_this FROM (
SELECT (SELECT COALESCE(MAX(load_id), 0) + 1 FROM varve_meta.loads) AS load_id,
       p.delivered_at, p.stated_at, p.source, p.max_deletes,
       (SELECT COUNT(*) FROM #work_stage) AS row_count,
       (SELECT COALESCE(MAX(last_row_id), 0) FROM varve_meta.loads WHERE table_name = N'customer') AS last_row_id,
       (SELECT COALESCE(MAX(_key_id), 0) FROM "varve_store"."customer__keys") AS last_key_id,
       CASE WHEN p.stated_at <= (SELECT MAX(latest_at) FROM varve_meta.loads WHERE table_name = N'customer' AND mode <> N'undo')
            THEN 0 ELSE 1 END AS is_newest
FROM (
    SELECT delivered_at, delivered_at AS stated_at,
           COALESCE(source, N'stage') AS source, max_deletes
    FROM (SELECT @delivered_at AS delivered_at, @source AS source, @max_deletes AS max_deletes) given
) p
) made;

-- Refuse bad rows.
SET @refusal = (SELECT REPLACE(LEFT(MIN(problem), 1000), N'%', N'%%') FROM (
SELECT N'the stage has a bad row: ' + _problem AS problem FROM #work_stage WHERE _problem IS NOT NULL
) problems);
IF @refusal IS NOT NULL
    THROW 50000, @refusal, 1;

-- Refuse a key that comes twice.
SET @refusal = (SELECT REPLACE(LEFT(MIN(problem), 1000), N'%', N'%%') FROM (
SELECT N'the stage has a key more than once' AS problem
FROM #work_stage WHERE _problem IS NULL GROUP BY "id" HAVING COUNT(*) > 1
) problems);
IF @refusal IS NOT NULL
    THROW 50000, @refusal, 1;

-- Refuse a time that the history cannot take.
SET @refusal = (SELECT REPLACE(LEFT(MIN(problem), 1000), N'%', N'%%') FROM (
SELECT N'the ' + mode + N' in load ' + CAST(load_id AS NVARCHAR(MAX)) + N' fixed the history up to '
       + CAST(stated_at AS NVARCHAR(MAX)) + N', and the delivery speaks of an earlier time' AS problem
FROM (
    SELECT * FROM varve_meta.loads
    WHERE table_name = N'customer' AND undone_by IS NULL
      AND load_id IN (SELECT load_id FROM varve_meta.deliveries)
) past
WHERE mode IN (N'reload', N'overwrite', N'import') AND stated_at > (SELECT stated_at FROM #work_this)
UNION ALL
SELECT N'load ' + CAST(load_id AS NVARCHAR(MAX)) + N' is for a later time, and with row times full deliveries must come in order'
FROM (
    SELECT * FROM varve_meta.loads
    WHERE table_name = N'customer' AND undone_by IS NULL
      AND load_id IN (SELECT load_id FROM varve_meta.deliveries)
) past
WHERE stated_at > (SELECT stated_at FROM #work_this) AND has_row_times = CAST(1 AS BIT)
UNION ALL
SELECT N'the delivery is not newer than every earlier one, and this procedure takes them only in order'
FROM #work_this WHERE is_newest = 0
) problems);
IF @refusal IS NOT NULL
    THROW 50000, @refusal, 1;

-- Refuse an extract that looks cut short.
SET @refusal = (SELECT REPLACE(LEFT(MIN(problem), 1000), N'%', N'%%') FROM (
SELECT N'the delivery ' + CASE WHEN t.row_count = 0 THEN N'has no rows and ' ELSE N'' END + N'would remove '
       + CAST(removed AS NVARCHAR(MAX)) + N' of ' + CAST(alive AS NVARCHAR(MAX))
       + N' keys; if they are really gone, pass max_deletes' AS problem
FROM #work_this t, (
    SELECT (SELECT COUNT(*)
            FROM (SELECT * FROM "varve_store"."customer__versions"
WHERE _retired IS NULL AND _valid_from <= (SELECT stated_at FROM #work_this) AND (_valid_to IS NULL OR _valid_to > (SELECT stated_at FROM #work_this))) v
            LEFT JOIN (SELECT k._key_id FROM #work_stage s JOIN "varve_store"."customer__keys" k ON k."id" = s."id") s
              ON s._key_id = v._key_id
            WHERE s._key_id IS NULL)
           AS removed,
           (SELECT COUNT(*) FROM (SELECT * FROM "varve_store"."customer__versions"
WHERE _retired IS NULL AND _valid_from <= (SELECT stated_at FROM #work_this) AND (_valid_to IS NULL OR _valid_to > (SELECT stated_at FROM #work_this))) v) AS alive
) counted
WHERE removed > COALESCE(t.max_deletes, CASE WHEN alive >= 20 THEN alive / 2.0 WHEN t.row_count = 0 THEN 0 ELSE alive END)
) problems);
IF @refusal IS NOT NULL
    THROW 50000, @refusal, 1;

-- Record when the load speaks, and for which keys.
INSERT INTO varve_meta.deliveries (load_id, table_name, delivered_at, stated_at, scope, spares_keys)
SELECT load_id, N'customer', delivered_at, stated_at, N'all', CAST(0 AS BIT)
FROM #work_this;

-- Give each new key its id.
INSERT INTO "varve_store"."customer__keys" ("id", _key_id)
SELECT "id", 
       (SELECT last_key_id FROM #work_this) + ROW_NUMBER() OVER (ORDER BY _place)
FROM (
    SELECT "id", MIN(_place) AS _place
    FROM #work_stage s
    LEFT JOIN (SELECT "id" AS _known FROM "varve_store"."customer__keys" k) k ON k._known = s."id"
    WHERE "id" IS NOT NULL AND k._known IS NULL
    GROUP BY "id"
) unseen;

-- Each row's key id, with just what it takes to tell whether the row is news.
SELECT * INTO #work_keyed FROM (
SELECT k._key_id, s._place, s._hash, s._delivered_at, s._deleted
FROM #work_stage s
JOIN "varve_store"."customer__keys" k ON k."id" = s."id"
) made;

-- Label the rows that differ from the table at the delivery's time. The others change nothing.
SELECT * INTO #work_difference FROM (
SELECT * FROM (
    SELECT s._key_id, s._place, v._version AS _held_version,
           CASE WHEN s._deleted = 1 THEN CASE WHEN v._key_id IS NOT NULL THEN N'removed' END
                WHEN v._key_id IS NULL THEN N'added'
                WHEN s._hash <> v._hash THEN N'changed'
           END AS _change
    FROM #work_keyed s
    LEFT JOIN (SELECT * FROM "varve_store"."customer__versions"
WHERE _retired IS NULL AND _valid_from <= (SELECT stated_at FROM #work_this) AND (_valid_to IS NULL OR _valid_to > (SELECT stated_at FROM #work_this))) v ON v._key_id = s._key_id
) labelled
WHERE _change IS NOT NULL
UNION ALL
SELECT _key_id, NULL, NULL, N'removed' FROM (SELECT v._key_id
FROM (SELECT * FROM "varve_store"."customer__versions"
WHERE _retired IS NULL AND _valid_from <= (SELECT stated_at FROM #work_this) AND (_valid_to IS NULL OR _valid_to > (SELECT stated_at FROM #work_this))) v
LEFT JOIN (SELECT _key_id FROM #work_keyed k) s ON s._key_id = v._key_id
WHERE s._key_id IS NULL) absent
) made;

-- Count the difference.
SELECT * INTO #work_counts FROM (
SELECT COUNT(CASE WHEN _change = N'added' THEN 1 END) AS added,
       COUNT(CASE WHEN _change = N'changed' THEN 1 END) AS changed,
       COUNT(CASE WHEN _change = N'removed' THEN 1 END) AS removed,
       COUNT(CASE WHEN _change = N'refreshed' THEN 1 END) AS refreshed
FROM #work_difference
) made;

-- Close the versions that the delivery ends.
UPDATE "varve_store"."customer__versions" SET _valid_to = (SELECT stated_at FROM #work_this), _closed = (SELECT load_id FROM #work_this)
WHERE _retired IS NULL AND _valid_to IS NULL
  AND _key_id IN (SELECT _key_id FROM #work_difference WHERE _change <> N'added');

-- Open the versions that it begins.
INSERT INTO "varve_store"."customer__versions" (
    "id", "name", "city", _key_id, _row_id, _version,
    _valid_from, _hash, _load, _source, _contract, _line, _place, _delivered_at, _pinned, _created)
SELECT s."id", s."name", s."city", d._key_id, d._row_id, d._version,
       (SELECT stated_at FROM #work_this), s._hash, (SELECT load_id FROM #work_this), (SELECT source FROM #work_this), CAST(NULL AS BIGINT), s._line, s._place, (SELECT delivered_at FROM (SELECT @delivered_at AS delivered_at, @source AS source, @max_deletes AS max_deletes) p), CAST(0 AS BIT), (SELECT load_id FROM #work_this)
FROM #work_stage s
JOIN (
    SELECT d._key_id, d._place,
           (SELECT last_row_id FROM #work_this) + ROW_NUMBER() OVER (ORDER BY d._place) AS _row_id,
           COALESCE(d._held_version, e._versions, 0) + 1 AS _version
    FROM #work_difference d
    LEFT JOIN (
        -- A key that comes back goes on from its last version.
        SELECT _key_id, MAX(_version) AS _versions
        FROM "varve_store"."customer__versions"
        WHERE _retired IS NULL AND _valid_to IS NOT NULL
          AND _key_id IN (SELECT _key_id FROM #work_difference
                          WHERE _change = N'added' AND _key_id <= (SELECT last_key_id FROM #work_this))
        GROUP BY _key_id
    ) e ON e._key_id = d._key_id
    WHERE d._change <> N'removed'
) d ON d._place = s._place;

-- Log what was done.
INSERT INTO varve_meta.loads (
    load_id, table_name, mode, delivered_at, stated_at, loaded_at, user_name, source,
    row_count, added, changed, removed, duplicates, rejected, suppressed,
    compared_with, earliest_at, latest_at, has_row_times, ends_with_line_end, column_numbers,
    last_row_id, versions)
SELECT load_id, N'customer', N'full', delivered_at, stated_at, CAST(SYSUTCDATETIME() AS DATETIME2(6)), SUSER_SNAME(), source,
       row_count, added, changed, removed, row_count - (SELECT COUNT(*) FROM #work_stage), 0, 0,
       load_id - 1, (SELECT stated_at FROM #work_this), (SELECT stated_at FROM #work_this), CAST(0 AS BIT), CAST(0 AS BIT), N'1,2,3',
       last_row_id + (SELECT COUNT(*) FROM "varve_store"."customer__versions" WHERE _created = (SELECT load_id FROM #work_this)),
       (SELECT COUNT(*) FROM "varve_store"."customer__versions" WHERE _created = (SELECT load_id FROM #work_this) AND _load = (SELECT load_id FROM #work_this))
FROM #work_this, #work_counts;

DROP TABLE #work_stage;
DROP TABLE #work_this;
DROP TABLE #work_keyed;
DROP TABLE #work_difference;
DROP TABLE #work_counts;

COMMIT TRANSACTION;
END;
GO
