-- How far each source's log has been taken, in varve_meta.captures.

-- name: create
-- One row for each source that has a replication slot. A copy of the warehouse has none.
CREATE TABLE varve_meta.captures (
    source VARCHAR NOT NULL,
    url VARCHAR NOT NULL,              -- without its password
    home VARCHAR NOT NULL,             -- where the warehouse lay
    slot VARCHAR NOT NULL,             -- and the publication of that name
    position VARCHAR NOT NULL,         -- every transaction that committed before it is in the history
    last_at TIMESTAMP(6) NOT NULL,     -- of the last state
    checked_at TIMESTAMP(6) NOT NULL,  -- when the log was at that position
    threads VARCHAR NOT NULL           -- JSON: by SCHEMA.TABLE, how each table is kept
)

-- name: all
SELECT source, url, home, slot, position, last_at, checked_at, threads
FROM varve_meta.captures
ORDER BY source

-- name: forget
-- inputs: source
DELETE FROM varve_meta.captures WHERE source = {{source}}

-- name: add
-- inputs: source, url, home, slot, position, last_at, checked_at, threads
INSERT INTO varve_meta.captures (source, url, home, slot, position, last_at, checked_at, threads)
VALUES ({{source}}, {{url}}, {{home}}, {{slot}}, {{position}}, {{last_at}}, {{checked_at}}, {{threads}})

-- name: standings
{{! Of each table: its last load from a log, the last entry that may have made it differ from its
    source, and the last time that it speaks of. Only a snapshot makes up for a rejected change. }}
SELECT table_name,
       MAX(CASE WHEN {{>log/is_captured}} THEN load_id END),
       MAX(CASE WHEN {{>log/is_captured}} THEN CASE WHEN has_row_times AND rejected > 0 THEN load_id END
                WHEN mode NOT IN ('erase', 'prune', 'rename', 'drop') THEN load_id END),
       MAX(CASE WHEN undone_by IS NULL THEN latest_at END)
FROM (
    SELECT * FROM varve_meta.loads WHERE NOT {{>log/is_round}}
    UNION ALL
    SELECT * FROM varve_meta.loads
    WHERE load_id IN (
        SELECT (SELECT MAX(load_id) FROM varve_meta.loads r WHERE {{>log/is_round}} AND r.table_name = t.table_name)
        FROM (SELECT DISTINCT table_name FROM varve_meta.loads WHERE NOT {{>log/is_round}}) t)
) abridged
GROUP BY table_name
