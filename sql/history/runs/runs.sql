-- What each sync met, in varve_meta.runs. The first sync makes the table.

-- name: create
-- One row per outcome of a sync: for a file, else a table, else a source, else the sync as a whole.
CREATE TABLE varve_meta.runs (
    entry_id BIGINT NOT NULL,
    started_at TIMESTAMP(6) NOT NULL,  -- the same for all rows of one sync
    recorded_at TIMESTAMP(6) NOT NULL,
    source VARCHAR,                    -- one of `sources`
    table_name VARCHAR,
    file VARCHAR,
    outcome VARCHAR NOT NULL,          -- loaded, known, refused, failed, dismissed, seen, listed, idle
    load_id BIGINT,
    delivered_at TIMESTAMP(6),
    message VARCHAR,
    hint VARCHAR,
    stamp VARCHAR,                     -- the file's size, mtime and ETag
    is_settled BOOLEAN NOT NULL,       -- no later change of the file can have that stamp
    digest VARCHAR,
    terms VARCHAR                      -- stands for a file's model and flags; or a source's SCHEMA.TABLE
)

-- name: index

-- name: append
-- inputs: started_at, now, source, table_name, file, outcome, load, delivered_at, message, hint,
--         stamp, is_settled, digest, terms
INSERT INTO varve_meta.runs (
    entry_id, started_at, recorded_at, source, table_name, file, outcome, load_id, delivered_at,
    message, hint, stamp, is_settled, digest, terms)
SELECT coalesce(max(entry_id), 0) + 1, {{started_at}}, {{now}}, {{source}}, {{table_name}}, {{file}},
       {{outcome}}, {{load}}, {{delivered_at}},
       {{message}}, {{hint}}, {{stamp}}, {{is_settled}}, {{digest}}, {{terms}}
FROM varve_meta.runs

-- name: columns
{{! read_run in runs.c takes them in this order. }}
entry_id, load_id, recorded_at, delivered_at, is_settled, outcome,
source, table_name, file, message, hint, stamp, digest, terms

-- name: of_table
-- inputs: table_name, after
SELECT {{>runs/columns}}
FROM varve_meta.runs
WHERE table_name = {{table_name}} AND entry_id > {{after}}
ORDER BY entry_id

-- name: standing
{{! The last word on each source and table, and on each file that is in trouble. A derived table may
    have been worked out since, by a rebuild. }}
SELECT {{>runs/columns}}
FROM varve_meta.runs AS r
LEFT JOIN (
    SELECT table_name AS rebuilt, max(loaded_at) AS rebuilt_at
    FROM varve_meta.loads
    WHERE mode = 'full' AND {{>log/is_derived}}
    GROUP BY table_name
) AS d ON d.rebuilt = r.table_name AND r.outcome IN ('refused', 'failed') AND d.rebuilt_at > r.recorded_at
WHERE entry_id IN (
    SELECT max(entry_id)
    FROM varve_meta.runs
    WHERE outcome NOT IN ('seen', 'idle')
    GROUP BY CASE WHEN table_name IS NULL THEN source END, table_name, file)
  AND (file IS NULL OR outcome IN ('refused', 'failed')) AND d.rebuilt IS NULL
ORDER BY entry_id

-- name: syncs
-- inputs: exist, count
{{! The last syncs, newest first: a row for each refusal and failure, or one without. }}
SELECT s.started_at, s.ended_at, s.loads, r.outcome, r.source, r.table_name AS "table", r.file,
       r.message, r.hint
FROM (
    SELECT started_at, max(recorded_at) AS ended_at,
           count(DISTINCT CASE WHEN outcome = 'loaded' THEN load_id END) AS loads
    FROM {{#exist}}varve_meta.runs{{/exist}}{{^exist}}({{>runs/none}}){{/exist}} AS runs
    GROUP BY started_at
    ORDER BY started_at DESC
    LIMIT {{count}}
) AS s
LEFT JOIN {{#exist}}varve_meta.runs{{/exist}}{{^exist}}({{>runs/none}}){{/exist}} AS r
       ON r.started_at = s.started_at AND r.outcome IN ('refused', 'failed')
ORDER BY s.started_at DESC, r.entry_id

-- name: none
{{! Stands in for the table before the first sync. }}
SELECT load_id AS entry_id, loaded_at AS started_at, loaded_at AS recorded_at, source, table_name,
       source AS file, mode AS outcome, load_id, source AS message, source AS hint
FROM varve_meta.loads
WHERE FALSE

-- name: last_came_from
-- inputs: table_name, source, origin
{{! 1 if the table's last sync that stands read that table of that source. }}
SELECT count(*)
FROM varve_meta.runs
WHERE source = {{source}} AND terms = {{origin}} AND entry_id = (
    SELECT max(r.entry_id)
    FROM varve_meta.runs AS r
    JOIN varve_meta.loads AS l ON l.load_id = r.load_id
    WHERE r.table_name = {{table_name}} AND r.outcome = 'loaded' AND l.undone_by IS NULL)

-- name: ended_in_trouble
-- inputs: table_name
SELECT count(*)
FROM varve_meta.runs
WHERE outcome IN ('refused', 'failed')
  AND entry_id = (SELECT max(entry_id) FROM varve_meta.runs WHERE table_name = {{table_name}} AND file IS NULL)

-- name: forget_messages
-- inputs: prunes, table_name, before
-- A refusal may quote any of the table's values.
UPDATE varve_meta.runs
SET message = '{{#prunes}}a prune{{/prunes}}{{^prunes}}an erasure{{/prunes}} has removed the message', hint = NULL
WHERE table_name = {{table_name}} AND message IS NOT NULL
{{#prunes}}
  AND COALESCE(delivered_at, recorded_at) < {{before}}
{{/prunes}}
