-- The general way to change a timeline: any statements, at any times, in one pass.
--
-- `statements` has one row per key and time: the stored columns, _key_id, _at, _present, _hash, the
-- provenance (_load, _source, _contract, _line, _place, _delivered_at), and _void, which withdraws
-- what was said at that time. A statement holds until the next time that a standing load, or another
-- statement, covers its key. Equal neighbours merge, and only the difference is written.
--
-- These texts are printed for SQL Server too; sql/engine/tsql/script.sql says what that rules out.

-- name: affected
-- inputs: statements
-- makes: affected
-- The keys that the statements concern, each from its first statement on.
SELECT _key_id, {{>coverage/bucket}} AS _bucket, MIN(_at) AS _first_at
FROM {{statements}}
GROUP BY _key_id

-- name: old
-- inputs: versions, affected
-- makes: old
-- Their versions that the statements can reach.
SELECT v.*
FROM {{versions}} v
JOIN {{affected}} a ON a._key_id = v._key_id
WHERE v._retired IS NULL AND (v._valid_to IS NULL OR v._valid_to >= a._first_at)

-- name: covered
-- inputs: earliest_at, statements, events, affected, has_retired, windows()
-- makes: covered
-- The times at which standing loads spoke about those keys. A statement holds until the next one.
WITH relevant AS (
    {{>coverage/standing}}
      AND d.stated_at >= {{earliest_at}}
),
whole AS (SELECT * FROM relevant WHERE scope = 'all'),
-- Nothing matters beyond the next delivery that speaks for every key without exception.
horizons AS (
    SELECT t._at, MIN(w.stated_at) AS _until
    FROM (SELECT DISTINCT _at FROM {{statements}}) t
    LEFT JOIN whole w ON w.stated_at > t._at AND w.spares_keys = FALSE
    GROUP BY t._at
),
reached AS (
    SELECT h._at, w.stated_at, w.load_id, w.delivered_at
    FROM horizons h
    JOIN whole w ON w.stated_at >= h._at AND w.stated_at <= COALESCE(h._until, w.stated_at)
{{#has_retired}}
    -- Of a retired column, only the next of those that had it speaks.
    UNION ALL
    SELECT n._at, w.stated_at, w.load_id, w.delivered_at
    FROM (
        SELECT h._at, MIN(b.stated_at) AS _next
        FROM horizons h
        JOIN (SELECT stated_at FROM whole WHERE load_id IN ({{>restate/bringers}})) b ON b.stated_at > h._until
        GROUP BY h._at
    ) n
    JOIN whole w ON w.stated_at = n._next
{{/has_retired}}
)
SELECT * FROM (
    {{>coverage/by_key}}
    UNION ALL
    SELECT s._key_id, r.stated_at, r.load_id, r.delivered_at
    FROM {{statements}} s
    JOIN reached r ON r._at = s._at
) c
WHERE {{>coverage/not_spared}}
UNION ALL
SELECT e._key_id, e._at, e._load, l.delivered_at
FROM {{events}} e
JOIN {{affected}} a ON a._key_id = e._key_id
JOIN varve_meta.loads l ON l.load_id = e._load
WHERE e._at >= a._first_at AND e._at >= {{earliest_at}} AND l.undone_by IS NULL
{{#windows}}
UNION ALL
{{>window/covered}}
{{/windows}}

-- name: points
-- inputs: old, statements, may_be_covered, covered, has_overwritten, withdrawn, withdraws_reload,
--         is_reload, load, has_reloads, has_retired
-- makes: points
-- Each key's timeline as points: the old boundaries, the new statements, and after each statement
-- the next covered time, at which the old timeline resumes.
WITH marks AS (
    SELECT _key_id, _valid_from AS _at, 1 AS _starts, 0 AS _ends, 0 AS _new, 0 AS _says_present,
           CAST(NULL AS BIGINT) AS _load, CAST(NULL AS TIMESTAMP(6)) AS _delivered_at
    FROM {{old}}
    UNION ALL
    SELECT _key_id, _valid_to, 0, 1, 0, 0, NULL, NULL FROM {{old}} WHERE _valid_to IS NOT NULL
    UNION ALL
    SELECT _key_id, _at, 0, 0, 1, CASE WHEN _present = TRUE THEN 1 ELSE 0 END, NULL, NULL
    FROM {{statements}}
{{#may_be_covered}}
    UNION ALL
    SELECT _key_id, _at, 0, 0, 0, 0, _load, _delivered_at FROM {{covered}}
{{/may_be_covered}}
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
{{#has_retired}}
       OR _load IN ({{>restate/bringers}})
{{/has_retired}}
)
SELECT p._key_id, p._at, CASE WHEN p._new = 1 THEN TRUE ELSE FALSE END AS _is_new,
       p._old_start, p._load AS _covering_load, COALESCE(s._void, FALSE) AS _void,
       COALESCE(s._present, CASE WHEN p._old_start IS NOT NULL THEN TRUE ELSE FALSE END) AS _present,
       CASE WHEN p._after_new = 1 AND p._starts + p._ends = 0 AND p._load IS NULL
            THEN CASE WHEN p._after_present = 1 THEN TRUE ELSE FALSE END
            WHEN p._old_start IS NOT NULL THEN TRUE ELSE FALSE END AS _was_present,
       CASE WHEN p._new = 1 THEN s._hash ELSE o._hash END AS _hash,
       CASE WHEN p._new = 1 THEN s._source ELSE o._source END AS _source,
       CASE WHEN p._new = 1 THEN s._contract ELSE o._contract END AS _contract,
       CASE WHEN p._new = 1 THEN s._delivered_at
            WHEN p._starts = 1 THEN o._delivered_at ELSE p._delivered_at END AS _delivered_at,
{{#has_overwritten}}
       CASE WHEN p._new = 1 THEN s._overwritten ELSE o._overwritten END AS _overwritten,
       CASE WHEN p._new = 0 THEN o._refreshed_at END AS _refreshed_at,
{{/has_overwritten}}
{{#has_retired}}
       -- What is known there of the retired columns. Of a newer load's row, nothing is.
       CASE WHEN s._retired_values <> '' THEN NULL
            WHEN p._starts = 1 AND (p._new = 0 OR s._hash = o._hash)
                 AND (o._retired_values <> '' OR o._load IN ({{>restate/bringers}}))
              OR p._new + p._starts = 0 AND p._load IN ({{>restate/bringers}})
            THEN o._retired_values END AS _kept,
       NULLIF(s._retired_values, '') AS _stated,
{{/has_retired}}
       CASE WHEN p._starts = 1 AND o._pinned = TRUE AND o._load <> {{withdrawn}}
                 AND (p._new = 0{{^withdraws_reload}} OR s._hash = o._hash{{/withdraws_reload}})
{{#is_reload}}
              OR p._new = 1
                 AND p._at IN (SELECT stated_at FROM varve_meta.deliveries WHERE load_id = {{load}})
{{/is_reload}}
{{#has_reloads}}
              OR p._new = 1 AND r._key_id IS NOT NULL
{{/has_reloads}}
            THEN TRUE ELSE FALSE END AS _pinned
FROM needed p
LEFT JOIN (SELECT x.*{{#has_overwritten}}, {{>hash/overwritten}} AS _overwritten{{/has_overwritten}}{{>restate/retired_values}} FROM {{statements}} x) s
  ON s._key_id = p._key_id AND s._at = p._at
LEFT JOIN (SELECT x.*{{#has_overwritten}}, {{>hash/overwritten}} AS _overwritten{{/has_overwritten}}{{>restate/retired_values}} FROM {{old}} x) o
  ON o._key_id = p._key_id AND o._valid_from = p._old_start
{{#has_reloads}}
LEFT JOIN (
    -- The keys and times for which a standing reload spoke.
    SELECT DISTINCT c._key_id, c._at
    FROM {{covered}} c
    JOIN ({{>coverage/standing}}) d ON d.load_id = c._load AND d.stated_at = c._at
    WHERE d.mode = 'reload'
) r ON r._key_id = p._key_id AND r._at = p._at
{{/has_reloads}}

-- name: retired_values
-- inputs: has_retired, retired()
{{#has_retired}}, (''{{#retired}}{{>hash/append}}{{/retired}}) AS _retired_values{{/has_retired}}

-- name: bringers
-- inputs: table_name, retired(number)
{{! The loads that had a column that is now retired. }}
SELECT load_id FROM varve_meta.loads WHERE table_name = {{table_name}} AND (1 = 0{{#retired}} OR ',' || column_numbers || ',' LIKE '%,{{number}},%'{{/retired}})

-- name: keep_apart
-- inputs: has_retired, points
{{#has_retired}}
-- No load can bring a retired column's values again, so points that differ in those do not merge.
MERGE INTO {{points}} p
USING (
    {{>restate/apart}}
) d
ON p._key_id = d._key_id AND p._at = d._at
WHEN MATCHED THEN UPDATE SET _pinned = TRUE
{{/has_retired}}

-- name: apart
-- inputs: points
{{! The points at which what is known of the retired columns changes within a run. }}
SELECT _key_id, _at FROM (
    SELECT _key_id, _at, _known, LAG(_known) OVER (PARTITION BY _key_id, _run ORDER BY _at) AS _known_before
    FROM (
        SELECT _key_id, _at, _known, SUM(_begins) OVER (PARTITION BY _key_id ORDER BY _at ROWS UNBOUNDED PRECEDING) AS _run
        FROM (
            SELECT _key_id, _at, COALESCE(_stated, _kept) AS _known,
                   CASE WHEN _present = TRUE AND _pinned = FALSE
                         AND _hash = LAG(CASE WHEN _present = TRUE THEN _hash END) OVER (PARTITION BY _key_id ORDER BY _at)
                        THEN 0 ELSE 1 END AS _begins
            FROM {{points}}
            WHERE _void = FALSE
        ) compared
    ) numbered
    WHERE _known IS NOT NULL
) known
WHERE _known <> _known_before

-- name: runs
-- inputs: has_overwritten, tracks_source, tracks_contract, points, is_pruned, versions, affected
-- makes: runs
-- Collapse runs of equal points. Each run in which the key exists is one version.
WITH preceded AS (
    SELECT p.*,
{{#has_overwritten}}
           LAG(_overwritten) OVER (PARTITION BY _key_id ORDER BY _at) AS _overwritten_before,
{{/has_overwritten}}
{{#tracks_source}}
           LAG(_source) OVER (PARTITION BY _key_id ORDER BY _at) AS _source_before,
{{/tracks_source}}
{{#tracks_contract}}
           LAG(_contract) OVER (PARTITION BY _key_id ORDER BY _at) AS _contract_before,
{{/tracks_contract}}
           LAG(_present) OVER (PARTITION BY _key_id ORDER BY _at) AS _present_before,
           LAG(_hash) OVER (PARTITION BY _key_id ORDER BY _at) AS _hash_before
    FROM {{points}} p
    WHERE _void = FALSE
),
compared AS (
    SELECT p.*,
           CASE WHEN _present = _present_before
                 AND (_present = FALSE OR _pinned = FALSE AND _hash = _hash_before
{{#tracks_source}}
                      AND p._source IS NOT DISTINCT FROM p._source_before
{{/tracks_source}}
{{#tracks_contract}}
                      AND p._contract IS NOT DISTINCT FROM p._contract_before
{{/tracks_contract}}
                 )
                THEN 0 ELSE 1 END AS _begins
    FROM preceded p
),
{{#has_overwritten}}
-- `overwrite` columns take their values from the run's last point.
run_ends AS (
    SELECT _key_id, MIN(_at) AS _first, MAX(_at) AS _last,
           MAX(CASE WHEN _begins = 0 AND _is_new = TRUE AND _overwritten <> _overwritten_before
                    THEN _delivered_at ELSE _refreshed_at END) AS _refreshed_at
    FROM (
        SELECT c.*,
               SUM(_begins) OVER (PARTITION BY _key_id ORDER BY _at ROWS UNBOUNDED PRECEDING) AS _run
        FROM compared c
    ) numbered
    GROUP BY _key_id, _run
),
{{/has_overwritten}}
bounded AS (
    SELECT c.*, LEAD(_at) OVER (PARTITION BY _key_id ORDER BY _at) AS _valid_to,
           COUNT(CASE WHEN _present = TRUE THEN 1 END)
               OVER (PARTITION BY _key_id ORDER BY _at ROWS UNBOUNDED PRECEDING) AS _ordinal
    FROM compared c
    WHERE _begins = 1
),
earlier AS (
{{^is_pruned}}
    SELECT v._key_id, MAX(v._version) AS _versions
    FROM {{versions}} v
    JOIN {{affected}} a ON a._key_id = v._key_id
    WHERE v._retired IS NULL AND v._valid_to < a._first_at
{{/is_pruned}}
{{#is_pruned}}
    -- Those that are gone are counted by the number of the first that is left.
    SELECT v._key_id, MAX(CASE WHEN v._valid_to < a._first_at THEN v._version ELSE v._version - 1 END) AS _versions
    FROM {{versions}} v
    JOIN {{affected}} a ON a._key_id = v._key_id
    WHERE {{>storage/is_numbered}} AND v._valid_from < a._first_at
{{/is_pruned}}
    GROUP BY v._key_id
)
SELECT b._key_id, b._at AS _valid_from, b._valid_to, COALESCE(e._versions, 0) + b._ordinal AS _version,
       b._is_new, b._old_start, b._covering_load, b._hash, b._source, b._contract,
       b._delivered_at, b._pinned,
{{#has_overwritten}}
       r._last, z._is_new AS _last_is_new, z._old_start AS _last_old_start, r._refreshed_at
{{/has_overwritten}}
{{^has_overwritten}}
       CAST(NULL AS TIMESTAMP(6)) AS _refreshed_at
{{/has_overwritten}}
FROM bounded b
LEFT JOIN earlier e ON e._key_id = b._key_id
{{#has_overwritten}}
JOIN run_ends r ON r._key_id = b._key_id AND r._first = b._at
JOIN {{points}} z ON z._key_id = r._key_id AND z._at = r._last
{{/has_overwritten}}
WHERE b._present = TRUE

-- name: wanted
-- inputs: columns(column), tracks_source, tracks_contract, withdrawn, untracked(column), runs,
--         statements, old, has_overwritten, has_retired, points, is_split, are_new
-- makes: wanted
-- The versions that should exist, each with what it takes to get there from the stored row.
-- One that resumes takes its provenance from the delivery that covers its start.
SELECT
{{#columns}}
       {{>restate/value}} AS {{column}},
{{/columns}}
       r._key_id, r._valid_from, r._valid_to, r._version, r._hash, r._delivered_at,
       r._refreshed_at, r._pinned,
       CASE WHEN {{>restate/is_new}} THEN s._load ELSE COALESCE(l.load_id, o._load) END AS _load,
       {{#tracks_source}}r._source{{/tracks_source}}{{^tracks_source}}CASE WHEN l.load_id IS NULL THEN r._source ELSE l.source END{{/tracks_source}} AS _source,
       {{#tracks_contract}}r._contract{{/tracks_contract}}{{^tracks_contract}}CASE WHEN l.load_id IS NULL THEN r._contract ELSE l.contract END{{/tracks_contract}} AS _contract,
       CASE WHEN {{>restate/is_new}} THEN s._line WHEN l.load_id IS NULL THEN o._line END AS _line,
       CASE WHEN {{>restate/is_new}} THEN s._place WHEN l.load_id IS NULL THEN o._place END AS _place,
       CASE WHEN o._valid_from = r._valid_from AND o._version = r._version AND o._hash = r._hash
             AND o._pinned = r._pinned AND o._load <> {{withdrawn}}
{{#tracks_source}}
             AND o._source IS NOT DISTINCT FROM r._source
{{/tracks_source}}
{{#tracks_contract}}
             AND o._contract IS NOT DISTINCT FROM r._contract
{{/tracks_contract}}
{{#untracked}}
             AND o.{{column}} IS NOT DISTINCT FROM ({{>restate/value}})
{{/untracked}}
            THEN CASE WHEN o._valid_to IS NOT DISTINCT FROM r._valid_to THEN 'keep'
                      WHEN o._valid_to IS NULL THEN 'close' ELSE 'write' END
            ELSE 'write' END AS _action
FROM {{runs}} r
LEFT JOIN {{statements}} s ON s._key_id = r._key_id AND s._at = r._valid_from
LEFT JOIN {{old}} o ON o._key_id = r._key_id AND o._valid_from = r._old_start
{{#has_overwritten}}
LEFT JOIN {{statements}} ls ON ls._key_id = r._key_id AND ls._at = r._last
LEFT JOIN {{old}} lo ON lo._key_id = r._key_id AND lo._valid_from = r._last_old_start
{{/has_overwritten}}
{{#has_retired}}
-- A statement says nothing of a retired column, so a run keeps the values of an old version that
-- starts or resumes in it.
LEFT JOIN (
    SELECT r._key_id, r._valid_from, MIN(p._old_start) AS _kept_start
    FROM {{runs}} r
    JOIN {{points}} p
      ON p._key_id = r._key_id AND p._at >= r._valid_from AND (r._valid_to IS NULL OR p._at < r._valid_to)
    WHERE p._kept <> ''
    GROUP BY r._key_id, r._valid_from
) k ON k._key_id = r._key_id AND k._valid_from = r._valid_from
LEFT JOIN {{old}} ko ON ko._key_id = r._key_id AND ko._valid_from = k._kept_start
{{/has_retired}}
LEFT JOIN varve_meta.loads l
  ON l.load_id = CASE WHEN NOT {{>restate/is_new}} AND r._old_start < r._valid_from THEN r._covering_load END
{{#is_split}}
WHERE r._is_new = {{are_new}}
{{/is_split}}

-- name: is_new
-- inputs: is_split, are_new
{{! As a constant, it lets the engine leave out the columns of the other kind of row. }}
{{#is_split}}{{are_new}}{{/is_split}}{{^is_split}}r._is_new = TRUE{{/is_split}}

-- name: wanted_in_halves
-- inputs: stated, wanted
-- makes: wanted
SELECT * FROM {{stated}} stated UNION ALL SELECT * FROM {{wanted}} kept

-- name: retire
-- inputs: versions, load, old, wanted
{{! The inner query leaves out the user's columns: on Trino one named o would hide the alias. }}
-- Retire the stored rows that do not stay as they are.
UPDATE {{versions}}{{>storage/only_marks}} SET _retired = {{load}}
WHERE _retired IS NULL AND _row_id IN (
    SELECT o._row_id
    FROM {{old}} o
    WHERE NOT EXISTS (
        SELECT 1 FROM (SELECT _key_id, _valid_from FROM {{wanted}} WHERE _action <> 'write') w
        WHERE w._key_id = o._key_id AND w._valid_from = o._valid_from))

-- name: close
-- inputs: versions, wanted, load
-- Close the open versions that gain an end and nothing else.
MERGE INTO {{versions}}{{>storage/only_marks}} v
USING (SELECT _key_id, _valid_from, _valid_to FROM {{wanted}} WHERE _action = 'close') w
ON v._key_id = w._key_id AND v._valid_from = w._valid_from AND v._retired IS NULL
WHEN MATCHED THEN UPDATE SET _valid_to = w._valid_to, _closed = {{load}}

-- name: insert
-- inputs: versions, columns(column), last_row_id, load, wanted, affected, is_rewritten
-- Write the rest. A key and start that had a _row_id before keep it.
INSERT INTO {{versions}}{{>storage/only_marks}} (
    {{#columns}}{{column}}, {{/columns}}_key_id, _row_id, _version, _valid_from, _valid_to, _hash,
    _load, _source, _contract, _line, _place, _delivered_at, _refreshed_at, _pinned, _created)
SELECT {{#columns}}w.{{column}}, {{/columns}}w._key_id,
       COALESCE(known._row_id,
                {{last_row_id}} + ROW_NUMBER() OVER (ORDER BY w._key_id, w._valid_from)),
       w._version, w._valid_from, w._valid_to, w._hash, w._load, w._source, w._contract,
       w._line, w._place, w._delivered_at, w._refreshed_at, w._pinned, {{load}}
FROM {{wanted}} w
LEFT JOIN (
    SELECT DISTINCT v._key_id, v._valid_from, v._row_id
    FROM {{versions}} v
    JOIN {{affected}} a ON a._key_id = v._key_id
    WHERE v._valid_from >= a._first_at{{#is_rewritten}} AND v._version > 0{{/is_rewritten}} OR v._retired = {{load}}
) known ON known._key_id = w._key_id AND known._valid_from = w._valid_from
WHERE w._action = 'write'

-- name: count_begun
-- inputs: wanted, load
SELECT COUNT(*) FROM {{wanted}} WHERE _action = 'write' AND _load = {{load}}

-- name: value
-- inputs: is_overwritten, column, is_retired
{{#is_overwritten}}CASE WHEN r._last_is_new = TRUE THEN ls.{{column}} ELSE lo.{{column}} END{{/is_overwritten}}{{^is_overwritten}}{{#is_retired}}COALESCE({{/is_retired}}CASE WHEN {{>restate/is_new}} THEN s.{{column}} ELSE o.{{column}} END{{#is_retired}}, ko.{{column}}){{/is_retired}}{{/is_overwritten}}
