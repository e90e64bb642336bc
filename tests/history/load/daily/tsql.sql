-- The type 2 history of his.customer, for SQL Server.
--
-- Readers use the views. Every version is kept in varve_store, and every load is logged in
-- varve_meta.loads. Times are in UTC. This SQL needs nothing of varve's to run.
--
-- THIS T-SQL IS UNRUN ON SQL SERVER. It was written for 2019 or later.
-- docs/how-to/load-without-varve.md says how it was checked. Before you trust it, compare its
-- history and hashes with those of varve load.
--
-- Run this file once: sqlcmd -b -x -I -f 65001 -i FILE. For each delivery:
--   1. Fill varve_stage.customer with its rows.
--   2. EXEC his.update_customer '2024-01-02T09:00:00', N'crm';
-- A load is one transaction: one that is refused or fails leaves no trace.

SET QUOTED_IDENTIFIER ON;
SET ANSI_NULLS ON;
SET ANSI_PADDING ON;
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
           COALESCE(source, N'stage') COLLATE Latin1_General_100_BIN2 AS source, max_deletes
    FROM (SELECT @delivered_at AS delivered_at, @source AS source, @max_deletes AS max_deletes) given
) p
) made;

-- Refuse bad rows.
SET @refusal = (SELECT REPLACE(LEFT(MIN(problem), 1000), N'%', N'%%') FROM (
SELECT N'the stage has a bad row: ' + _problem AS problem FROM #work_stage WHERE _problem IS NOT NULL
) problems);
IF @refusal IS NOT NULL
    THROW 50000, @refusal, 1;

-- The rows that share their key and time. Among those with the highest sequence, _kinds counts the
-- different things said.
WITH sharing AS (
    SELECT * FROM (
        SELECT s.*, COUNT(*) OVER (PARTITION BY "id") AS _rows,
               MIN(_place) OVER (PARTITION BY "id") AS _group
        FROM #work_stage s
        WHERE _problem IS NULL AND "id" IN (
            SELECT "id" FROM #work_stage WHERE _problem IS NULL
            GROUP BY "id" HAVING COUNT(*) > 1)
    ) counted
    WHERE _rows > 1
),
contending AS (
    SELECT _group, _place, _hash,
           CASE WHEN _deleted = CAST(1 AS BIT) THEN N'deleted' ELSE (N'') END AS _rest,
           _deleted
    FROM sharing
),
kinds AS (
    SELECT _group, MIN(_place) AS _first, MAX(_place) AS _last
    FROM contending
    GROUP BY _group, _rest, CASE WHEN _deleted = CAST(0 AS BIT) THEN _hash END
),
verdicts AS (
    SELECT _group, COUNT(*) AS _kinds, MIN(_first) AS _winner
    FROM kinds
    GROUP BY _group
)
SELECT * INTO #work_duplicates FROM (
SELECT s."id", s._part, s._line, s._place, s._group, s._rows, v._kinds, v._winner
FROM sharing s
JOIN verdicts v ON v._group = s._group
) made;

-- Refuse keys in dispute.
SET @refusal = (SELECT REPLACE(LEFT(MIN(problem), 1000), N'%', N'%%') FROM (
SELECT N'the stage has a duplicate key with differing values: '
       + N'id' + N' ' + COALESCE(CAST("id" AS NVARCHAR(MAX)), N'NULL') AS problem
FROM #work_duplicates WHERE _kinds > 1
) problems);
IF @refusal IS NOT NULL
    THROW 50000, @refusal, 1;

-- One row speaks for each key and time.
DELETE FROM #work_stage
WHERE _problem IS NULL AND _place IN (SELECT _place FROM #work_duplicates WHERE _place <> _winner);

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
SELECT (SELECT load_id FROM #work_this), N'customer', delivered_at, stated_at, N'all', CAST(0 AS BIT)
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
SELECT k._key_id, s._place, s._part, s._hash, s._delivered_at, s._deleted,
       CASE WHEN s._problem IS NULL THEN CAST(1 AS BIT) ELSE CAST(0 AS BIT) END AS _good
FROM #work_stage s
JOIN "varve_store"."customer__keys" k ON k."id" = s."id"
) made;

-- Label the rows that differ from the table at the delivery's time. The others change nothing.
SELECT * INTO #work_difference FROM (
SELECT * FROM (
    SELECT s._key_id, s._place, v._version AS _held_version,
           CASE WHEN s._deleted = CAST(1 AS BIT) THEN CASE WHEN v._key_id IS NOT NULL THEN N'removed' END
                WHEN v._key_id IS NULL THEN N'added'
                WHEN s._hash <> v._hash THEN N'changed'
           END AS _change
    FROM #work_keyed s
    LEFT JOIN (SELECT * FROM "varve_store"."customer__versions"
WHERE _retired IS NULL AND _valid_from <= (SELECT stated_at FROM #work_this) AND (_valid_to IS NULL OR _valid_to > (SELECT stated_at FROM #work_this))) v ON v._key_id = s._key_id
    WHERE s._good = CAST(1 AS BIT)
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

-- A late delivery, a correction or an overwritten value restates the keys that it concerns.
-- For any other, this table stays empty, and the restatement finds nothing to do.
SELECT * INTO #work_statements FROM (
SELECT * FROM (
    -- The difference as statements, for a delivery that is not simply the newest.
    SELECT s."id", s."name", s."city", d._key_id, (SELECT stated_at FROM #work_this) AS _at,
           CASE WHEN d._change <> N'removed' THEN CAST(1 AS BIT) ELSE CAST(0 AS BIT) END AS _present,
           CAST(0 AS BIT) AS _void, s._hash, (SELECT load_id FROM #work_this) AS _load,
           (SELECT source FROM #work_this) AS _source, CAST(NULL AS BIGINT) AS _contract, s._line, s._place,
           (SELECT delivered_at FROM (SELECT @delivered_at AS delivered_at, @source AS source, @max_deletes AS max_deletes) p) AS _delivered_at
    FROM #work_difference d
    LEFT JOIN #work_stage s ON s._place = d._place
) stated
WHERE EXISTS (SELECT 1 FROM #work_this, #work_counts WHERE is_newest = 0 OR refreshed > 0)
) made;

-- Only the newest delivery is written by closing and opening versions.
DELETE FROM #work_difference WHERE EXISTS (SELECT 1 FROM #work_statements);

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

-- The keys that the statements concern, each from its first statement on.
SELECT * INTO #work_affected FROM (
SELECT _key_id, CAST((_key_id - _key_id % 4096) / 4096 AS BIGINT) AS _bucket, MIN(_at) AS _first_at
FROM #work_statements
GROUP BY _key_id
) made;

-- Their versions that the statements can reach.
SELECT * INTO #work_old FROM (
SELECT v.*
FROM "varve_store"."customer__versions" v
JOIN #work_affected a ON a._key_id = v._key_id
WHERE v._retired IS NULL AND (v._valid_to IS NULL OR v._valid_to >= a._first_at)
) made;

-- The times at which standing loads spoke about those keys. A statement holds until the next one.
WITH relevant AS (
    SELECT d.load_id, d.delivered_at, d.stated_at, d.scope, d.spares_keys, l.mode
    FROM varve_meta.deliveries d
    JOIN varve_meta.loads l ON l.load_id = d.load_id
    WHERE d.table_name = N'customer' AND l.undone_by IS NULL
      AND d.stated_at >= (SELECT stated_at FROM #work_this)
),
whole AS (SELECT * FROM relevant WHERE scope = N'all'),
-- Nothing matters beyond the next delivery that speaks for every key without exception.
horizons AS (
    SELECT t._at, MIN(w.stated_at) AS _until
    FROM (SELECT DISTINCT _at FROM #work_statements) t
    LEFT JOIN whole w ON w.stated_at > t._at AND w.spares_keys = CAST(0 AS BIT)
    GROUP BY t._at
),
reached AS (
    SELECT h._at, w.stated_at, w.load_id, w.delivered_at
    FROM horizons h
    JOIN whole w ON w.stated_at >= h._at AND w.stated_at <= COALESCE(h._until, w.stated_at)
)
SELECT * INTO #work_covered FROM (
SELECT * FROM (
    SELECT a._key_id, d.stated_at AS _at, d.load_id AS _load, d.delivered_at AS _delivered_at
    FROM #work_affected a
    JOIN "varve_store"."customer__ranges" r
      ON r._bucket = a._bucket AND a._key_id BETWEEN r._first_id AND r._last_id
    JOIN relevant d ON d.load_id = r._load AND d.delivered_at = r._delivered_at
    WHERE d.stated_at >= a._first_at
    UNION ALL
    SELECT s._key_id, r.stated_at, r.load_id, r.delivered_at
    FROM #work_statements s
    JOIN reached r ON r._at = s._at
) c
WHERE NOT EXISTS (SELECT 1 FROM "varve_store"."customer__spared" x
            WHERE x._key_id = c._key_id AND x._load = c._load AND x._delivered_at = c._delivered_at)
UNION ALL
SELECT e._key_id, e._at, e._load, l.delivered_at
FROM "varve_store"."customer__events" e
JOIN #work_affected a ON a._key_id = e._key_id
JOIN varve_meta.loads l ON l.load_id = e._load
WHERE e._at >= a._first_at AND e._at >= (SELECT stated_at FROM #work_this) AND l.undone_by IS NULL
) made;

-- Each key's timeline as points: the old boundaries, the new statements, and after each statement
-- the next covered time, at which the old timeline resumes.
WITH marks AS (
    SELECT _key_id, _valid_from AS _at, 1 AS _starts, 0 AS _ends, 0 AS _new, 0 AS _says_present,
           CAST(NULL AS BIGINT) AS _load, CAST(NULL AS DATETIME2(6)) AS _delivered_at
    FROM #work_old
    UNION ALL
    SELECT _key_id, _valid_to, 0, 1, 0, 0, NULL, NULL FROM #work_old WHERE _valid_to IS NOT NULL
    UNION ALL
    SELECT _key_id, _at, 0, 0, 1, CASE WHEN _present = CAST(1 AS BIT) THEN 1 ELSE 0 END, NULL, NULL
    FROM #work_statements
    UNION ALL
    SELECT _key_id, _at, 0, 0, 0, 0, _load, _delivered_at FROM #work_covered
),
moments AS (
    SELECT _key_id, _at, MAX(_starts) AS _starts, MAX(_ends) AS _ends, MAX(_new) AS _new,
           MAX(_says_present) AS _says_present, MAX(_load) AS _load,
           MAX(_delivered_at) AS _delivered_at
    FROM marks
    GROUP BY _key_id, _at
),
ordered AS (
    SELECT m.*,
           MAX(CASE WHEN _starts = 1 THEN _at END)
               OVER (PARTITION BY _key_id ORDER BY _at ROWS UNBOUNDED PRECEDING) AS _last_start,
           MAX(CASE WHEN _ends = 1 THEN _at END)
               OVER (PARTITION BY _key_id ORDER BY _at ROWS UNBOUNDED PRECEDING) AS _last_end,
           LAG(_new) OVER (PARTITION BY _key_id ORDER BY _at) AS _after_new,
           LAG(_says_present) OVER (PARTITION BY _key_id ORDER BY _at) AS _after_present
    FROM moments m
),
needed AS (
    SELECT m.*,
           CASE WHEN _last_end IS NULL OR _last_end <= _last_start THEN _last_start END AS _old_start
    FROM ordered m
    WHERE _new = 1 OR _starts = 1 OR _ends = 1 OR _after_new = 1
)
SELECT * INTO #work_points FROM (
SELECT p._key_id, p._at, CASE WHEN p._new = 1 THEN CAST(1 AS BIT) ELSE CAST(0 AS BIT) END AS _is_new,
       p._old_start, p._load AS _covering_load, COALESCE(s._void, CAST(0 AS BIT)) AS _void,
       COALESCE(s._present, CASE WHEN p._old_start IS NOT NULL THEN CAST(1 AS BIT) ELSE CAST(0 AS BIT) END) AS _present,
       CASE WHEN p._after_new = 1 AND p._starts + p._ends = 0 AND p._load IS NULL
            THEN CASE WHEN p._after_present = 1 THEN CAST(1 AS BIT) ELSE CAST(0 AS BIT) END
            WHEN p._old_start IS NOT NULL THEN CAST(1 AS BIT) ELSE CAST(0 AS BIT) END AS _was_present,
       CASE WHEN p._new = 1 THEN s._hash ELSE o._hash END AS _hash,
       CASE WHEN p._new = 1 THEN s._source ELSE o._source END AS _source,
       CASE WHEN p._new = 1 THEN s._contract ELSE o._contract END AS _contract,
       CASE WHEN p._new = 1 THEN s._delivered_at
            WHEN p._starts = 1 THEN o._delivered_at ELSE p._delivered_at END AS _delivered_at,
       CASE WHEN p._starts = 1 AND o._pinned = CAST(1 AS BIT) AND o._load <> 0
                 AND (p._new = 0 OR s._hash = o._hash)
              OR p._new = 1 AND r._key_id IS NOT NULL
            THEN CAST(1 AS BIT) ELSE CAST(0 AS BIT) END AS _pinned
FROM needed p
LEFT JOIN (SELECT x.* FROM #work_statements x) s
  ON s._key_id = p._key_id AND s._at = p._at
LEFT JOIN (SELECT x.* FROM #work_old x) o
  ON o._key_id = p._key_id AND o._valid_from = p._old_start
LEFT JOIN (
    -- The keys and times for which a standing reload spoke.
    SELECT DISTINCT c._key_id, c._at
    FROM #work_covered c
    JOIN (SELECT d.load_id, d.delivered_at, d.stated_at, d.scope, d.spares_keys, l.mode
FROM varve_meta.deliveries d
JOIN varve_meta.loads l ON l.load_id = d.load_id
WHERE d.table_name = N'customer' AND l.undone_by IS NULL) d ON d.load_id = c._load AND d.stated_at = c._at
    WHERE d.mode = N'reload'
) r ON r._key_id = p._key_id AND r._at = p._at
) made;

-- Collapse runs of equal points. Each run in which the key exists is one version.
WITH preceded AS (
    SELECT p.*,
           LAG(_present) OVER (PARTITION BY _key_id ORDER BY _at) AS _present_before,
           LAG(_hash) OVER (PARTITION BY _key_id ORDER BY _at) AS _hash_before
    FROM #work_points p
    WHERE _void = CAST(0 AS BIT)
),
compared AS (
    SELECT p.*,
           CASE WHEN _present = _present_before
                 AND (_present = CAST(0 AS BIT) OR _pinned = CAST(0 AS BIT) AND _hash = _hash_before
                 )
                THEN 0 ELSE 1 END AS _begins
    FROM preceded p
),
bounded AS (
    SELECT c.*, LEAD(_at) OVER (PARTITION BY _key_id ORDER BY _at) AS _valid_to,
           COUNT(CASE WHEN _present = CAST(1 AS BIT) THEN 1 END)
               OVER (PARTITION BY _key_id ORDER BY _at ROWS UNBOUNDED PRECEDING) AS _ordinal
    FROM compared c
    WHERE _begins = 1
),
earlier AS (
    SELECT v._key_id, MAX(v._version) AS _versions
    FROM "varve_store"."customer__versions" v
    JOIN #work_affected a ON a._key_id = v._key_id
    WHERE v._retired IS NULL AND v._valid_to < a._first_at
    GROUP BY v._key_id
)
SELECT * INTO #work_runs FROM (
SELECT b._key_id, b._at AS _valid_from, b._valid_to, COALESCE(e._versions, 0) + b._ordinal AS _version,
       b._is_new, b._old_start, b._covering_load, b._hash, b._source, b._contract,
       b._delivered_at, b._pinned,
       CAST(NULL AS DATETIME2(6)) AS _refreshed_at
FROM bounded b
LEFT JOIN earlier e ON e._key_id = b._key_id
WHERE b._present = CAST(1 AS BIT)
) made;

-- The versions that should exist, each with what it takes to get there from the stored row.
-- One that resumes takes its provenance from the delivery that covers its start.
SELECT * INTO #work_wanted FROM (
SELECT
       CASE WHEN r._is_new = CAST(1 AS BIT) THEN s."id" ELSE o."id" END AS "id",
       CASE WHEN r._is_new = CAST(1 AS BIT) THEN s."name" ELSE o."name" END AS "name",
       CASE WHEN r._is_new = CAST(1 AS BIT) THEN s."city" ELSE o."city" END AS "city",
       r._key_id, r._valid_from, r._valid_to, r._version, r._hash, r._delivered_at,
       r._refreshed_at, r._pinned,
       CASE WHEN r._is_new = CAST(1 AS BIT) THEN s._load ELSE COALESCE(l.load_id, o._load) END AS _load,
       CASE WHEN l.load_id IS NULL THEN r._source ELSE l.source END AS _source,
       CASE WHEN l.load_id IS NULL THEN r._contract ELSE l.contract END AS _contract,
       CASE WHEN r._is_new = CAST(1 AS BIT) THEN s._line WHEN l.load_id IS NULL THEN o._line END AS _line,
       CASE WHEN r._is_new = CAST(1 AS BIT) THEN s._place WHEN l.load_id IS NULL THEN o._place END AS _place,
       CASE WHEN o._valid_from = r._valid_from AND o._version = r._version AND o._hash = r._hash
             AND o._pinned = r._pinned AND o._load <> 0
            THEN CASE WHEN NOT EXISTS (SELECT o._valid_to, DATALENGTH(o._valid_to) EXCEPT SELECT r._valid_to, DATALENGTH(r._valid_to)) THEN N'keep'
                      WHEN o._valid_to IS NULL THEN N'close' ELSE N'write' END
            ELSE N'write' END AS _action
FROM #work_runs r
LEFT JOIN #work_statements s ON s._key_id = r._key_id AND s._at = r._valid_from
LEFT JOIN #work_old o ON o._key_id = r._key_id AND o._valid_from = r._old_start
LEFT JOIN varve_meta.loads l
  ON l.load_id = CASE WHEN NOT r._is_new = CAST(1 AS BIT) AND r._old_start < r._valid_from THEN r._covering_load END
) made;

-- Retire the stored rows that do not stay as they are.
UPDATE "varve_store"."customer__versions" SET _retired = (SELECT load_id FROM #work_this)
WHERE _retired IS NULL AND _row_id IN (
    SELECT o._row_id
    FROM #work_old o
    WHERE NOT EXISTS (
        SELECT 1 FROM (SELECT _key_id, _valid_from FROM #work_wanted WHERE _action <> N'write') w
        WHERE w._key_id = o._key_id AND w._valid_from = o._valid_from));

-- Close the open versions that gain an end and nothing else.
UPDATE "varve_store"."customer__versions"
SET _valid_to = (
        SELECT _end
FROM (SELECT _key_id AS _ended_id, _valid_from AS _start, _valid_to AS _end FROM #work_wanted WHERE _action = N'close') w
WHERE _ended_id = _key_id AND _start = _valid_from),
    _closed = (SELECT load_id FROM #work_this)
WHERE _retired IS NULL AND _valid_to IS NULL AND EXISTS (
    SELECT _end
FROM (SELECT _key_id AS _ended_id, _valid_from AS _start, _valid_to AS _end FROM #work_wanted WHERE _action = N'close') w
WHERE _ended_id = _key_id AND _start = _valid_from);

-- Write the rest. A key and start that had a _row_id before keep it.
INSERT INTO "varve_store"."customer__versions" (
    "id", "name", "city", _key_id, _row_id, _version, _valid_from, _valid_to, _hash,
    _load, _source, _contract, _line, _place, _delivered_at, _refreshed_at, _pinned, _created)
SELECT w."id", w."name", w."city", w._key_id,
       COALESCE(known._row_id,
                (SELECT last_row_id FROM #work_this) + ROW_NUMBER() OVER (ORDER BY w._key_id, w._valid_from)),
       w._version, w._valid_from, w._valid_to, w._hash, w._load, w._source, w._contract,
       w._line, w._place, w._delivered_at, w._refreshed_at, w._pinned, (SELECT load_id FROM #work_this)
FROM #work_wanted w
LEFT JOIN (
    SELECT DISTINCT v._key_id, v._valid_from, v._row_id
    FROM "varve_store"."customer__versions" v
    JOIN #work_affected a ON a._key_id = v._key_id
    WHERE v._valid_from >= a._first_at OR v._retired = (SELECT load_id FROM #work_this)
) known ON known._key_id = w._key_id AND known._valid_from = w._valid_from
WHERE w._action = N'write';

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
DROP TABLE #work_duplicates;
DROP TABLE #work_keyed;
DROP TABLE #work_difference;
DROP TABLE #work_counts;
DROP TABLE #work_statements;
DROP TABLE #work_affected;
DROP TABLE #work_old;
DROP TABLE #work_covered;
DROP TABLE #work_points;
DROP TABLE #work_runs;
DROP TABLE #work_wanted;

COMMIT TRANSACTION;
END;
GO
