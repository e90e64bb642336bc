-- The snapshot registry, a snapshot's rows and their digest, and the views T_snapshots. What
-- `branch` and `union` render to is stored in warehouses, so a change shows as a changed object.

-- name: last_id
SELECT coalesce(max(snapshot_id), 0) FROM varve_meta.snapshots

-- name: entities
-- inputs: table_name, entity_column, versions
{{! A delivery speaks for its entity even when empty, and a file may bring the column itself. }}
SELECT entity FROM varve_meta.loads WHERE table_name = {{table_name}} AND entity IS NOT NULL
UNION
SELECT CAST({{entity_column}} AS VARCHAR) FROM {{versions}} WHERE {{entity_column}} IS NOT NULL
ORDER BY 1

-- name: add
-- inputs: snapshot, date, entity, contract, rules, at, now, known_at
INSERT INTO varve_meta.snapshots (
    snapshot_id, reporting_date, entity, exposure_contract, rules,
    functional_time, technical_time, known_at)
VALUES (
    {{snapshot}}, CAST({{date}} AS DATE), {{entity}}, {{contract}}, {{rules}},
    {{at}}, {{now}}, {{known_at}})

-- name: add_columns
-- inputs: kept(place, label, stored), snapshot, published
INSERT INTO varve_meta.snapshot_columns (snapshot_id, table_name, place, column_name, stored_name)
VALUES
{{#kept}}
    ({{snapshot}}, {{published}}, {{place}}, {{label}}, {{stored}}){{^last}},{{/last}}
{{/kept}}

-- name: columns
-- inputs: snapshot, table_name
SELECT column_name, stored_name
FROM varve_meta.snapshot_columns
WHERE snapshot_id = {{snapshot}} AND table_name = {{table_name}}
ORDER BY place

-- name: stored
-- inputs: rows, limits_entity, entity_column, entity, is_ordered
{{! A stored table as a snapshot without a contract shows it. }}
SELECT {{>ask/shown_columns}}
FROM (
{{rows}}
) AS v
{{#limits_entity}}
WHERE CAST(v.{{entity_column}} AS VARCHAR) = {{entity}}
{{/limits_entity}}
{{#is_ordered}}
ORDER BY {{>ask/key_order}}
{{/is_ordered}}

-- name: digest
-- inputs: cells(column, widens, type), query
{{! The number of rows, and the exact sums of both halves of each row's MD5: sums ignore order and,
    unlike XOR, count duplicates. A value is its kind, its length in bytes, a colon and its text;
    NULL is the colon alone. }}
SELECT count(*), {{>snapshots/sums}}
FROM (
    SELECT {{>snapshots/row_hash}} AS row_hash
    FROM (
        SELECT {{#cells}}{{>snapshots/text}} AS {{column}}{{^last}}, {{/last}}{{/cells}}
        FROM (
            SELECT {{#cells}}{{#widens}}CAST({{column}} AS {{type}}) AS {{/widens}}{{column}}{{^last}}, {{/last}}{{/cells}}
            FROM (
{{query}}
            ) AS result ({{#cells}}{{column}}{{^last}}, {{/last}}{{/cells}})
        ) AS typed
    ) AS texts
) AS hashes

-- name: add_table
-- inputs: snapshot, published, row_count, digest
INSERT INTO varve_meta.snapshot_tables (snapshot_id, table_name, row_count, digest)
VALUES ({{snapshot}}, {{published}}, {{row_count}}, {{digest}})

-- name: add_sources
-- inputs: at, table_name, limits_entity, entity, snapshot, published
{{! Each entity's last standing delivery by the time `at`; a row without one where there is none. A
    load whose rows carry their own times counts from the earliest of them. }}
INSERT INTO varve_meta.snapshot_sources (
    snapshot_id, table_name, source_table, entity, load_id, delivered_at, delivery, contract)
WITH standing AS (
    SELECT l.entity, l.load_id, d.delivered_at, l.delivery, l.contract,
           d.stated_at <= {{at}}
               OR ((l.has_row_times OR l.mode = 'import') AND l.earliest_at <= {{at}}) AS in_time
    FROM varve_meta.deliveries d
    JOIN varve_meta.loads l ON l.load_id = d.load_id
    WHERE d.table_name = {{table_name}} AND l.undone_by IS NULL
    {{#limits_entity}}
      AND (l.entity = {{entity}} OR l.entity IS NULL)
    {{/limits_entity}}
), entities AS (
    SELECT entity FROM standing
    UNION
    SELECT {{#limits_entity}}{{entity}}{{/limits_entity}}{{^limits_entity}}NULL{{/limits_entity}}
    WHERE NOT EXISTS (SELECT 1 FROM standing)
), ranked AS (
    SELECT standing.*,
           row_number() OVER (PARTITION BY entity ORDER BY delivered_at DESC, load_id DESC) AS place
    FROM standing
    WHERE in_time
)
SELECT {{snapshot}}, {{published}}, {{table_name}}, e.entity,
       r.load_id, r.delivered_at, r.delivery, r.contract
FROM entities e
LEFT JOIN ranked r ON r.entity IS NOT DISTINCT FROM e.entity AND r.place = 1

-- name: parts
-- inputs: has_snapshot, snapshot
{{! Each table of each snapshot: where to look, and what was seen there. }}
SELECT s.snapshot_id, t.table_name, s.exposure_contract, s.rules, s.functional_time, s.known_at,
       s.entity, t.row_count, t.digest
FROM varve_meta.snapshots s
JOIN varve_meta.snapshot_tables t ON t.snapshot_id = s.snapshot_id
{{#has_snapshot}}
WHERE s.snapshot_id = {{snapshot}}
{{/has_snapshot}}
ORDER BY s.snapshot_id, t.table_name

-- name: branch
-- inputs: snapshot, query, is_empty
SELECT CAST({{snapshot}} AS BIGINT) AS snapshot_id, result.* FROM (
{{query}}
) AS result
{{#is_empty}}
WHERE FALSE
{{/is_empty}}

-- name: union
-- inputs: earlier, later
({{earlier}})
UNION ALL
({{later}})

-- name: from_view
-- inputs: columns(name), schema, view, snapshot
SELECT {{#columns}}{{name}}{{^last}}, {{/last}}{{/columns}}
FROM {{schema}}.{{view}}
WHERE snapshot_id = {{snapshot}}

-- name: stale
-- inputs: snapshot, table_name, midnight
{{! The entities whose last delivery is older than the snapshot's day. }}
SELECT DISTINCT entity, load_id, delivered_at
FROM varve_meta.snapshot_sources
WHERE snapshot_id = {{snapshot}} AND source_table = {{table_name}}
  AND (delivered_at IS NULL OR delivered_at < {{midnight}})
ORDER BY entity NULLS FIRST

-- name: list
-- inputs: has_snapshot, snapshot
SELECT snapshot_id, reporting_date, entity, exposure_contract, rules,
       functional_time, technical_time, known_at, dropped_at, erased_at
FROM varve_meta.snapshots
LEFT JOIN (SELECT source, loaded_at AS dropped_at FROM varve_meta.loads WHERE table_name = '' AND mode = 'drop') d
       ON d.source = 'snapshot ' || CAST(snapshot_id AS VARCHAR)
LEFT JOIN (SELECT snapshot_id AS erased, max(erased_at) AS erased_at FROM ({{>snapshots/erasures}}) e GROUP BY snapshot_id) e
       ON e.erased = snapshot_id
{{#has_snapshot}}
WHERE snapshot_id = {{snapshot}}
{{/has_snapshot}}
ORDER BY snapshot_id

-- name: details
-- inputs: snapshot
SELECT t.snapshot_id, t.table_name AS "table", s.source_table, s.entity, s.load_id AS "load",
       s.delivered_at AS "at", s.delivery, s.contract, t.row_count AS "rows", t.digest,
       e.erased_at, e.reported_rows
FROM varve_meta.snapshot_tables t
LEFT JOIN ({{>snapshots/erasures}}) e ON e.snapshot_id = t.snapshot_id AND e.table_name = t.table_name
LEFT JOIN varve_meta.snapshot_sources s
       ON s.snapshot_id = t.snapshot_id AND s.table_name = t.table_name
WHERE t.snapshot_id = {{snapshot}}
ORDER BY t.table_name, s.source_table, s.entity NULLS FIRST

-- name: erasures
-- inputs: has_erasures
{{! When an erasure last changed each table of a snapshot, and its rows before the first. }}
{{#has_erasures}}
SELECT snapshot_id, table_name, max(erased_at) AS erased_at, max(CASE WHEN place = 1 THEN row_count END) AS reported_rows
FROM (
    SELECT e.*, row_number() OVER (PARTITION BY snapshot_id, table_name ORDER BY erased_at) AS place
    FROM varve_meta.snapshot_erasures e
) numbered
GROUP BY snapshot_id, table_name
{{/has_erasures}}
{{^has_erasures}}
SELECT snapshot_id, table_name, CAST(NULL AS TIMESTAMP(6)) AS erased_at, row_count AS reported_rows
FROM varve_meta.snapshot_tables
WHERE FALSE
{{/has_erasures}}

-- name: add_erasure
-- inputs: snapshot, published, now, row_count
INSERT INTO varve_meta.snapshot_erasures (snapshot_id, table_name, erased_at, row_count)
VALUES ({{snapshot}}, {{published}}, {{now}}, {{row_count}})

-- name: readers
-- inputs: table_name
{{! The snapshots that read a stored table. }}
SELECT DISTINCT snapshot_id
FROM varve_meta.snapshot_sources
WHERE source_table = {{table_name}}
ORDER BY snapshot_id

-- name: forget
-- inputs: details, snapshot
DELETE FROM varve_meta.{{details}} WHERE snapshot_id = {{snapshot}}

-- name: rename_table
-- inputs: details, new_name, table_name
-- Under a contract, the name is the contract's.
UPDATE varve_meta.{{details}} SET table_name = {{new_name}}
WHERE table_name = {{table_name}}
  AND snapshot_id IN (SELECT snapshot_id FROM varve_meta.snapshots WHERE exposure_contract IS NULL)

-- name: rename_source
-- inputs: new_name, table_name
UPDATE varve_meta.snapshot_sources SET source_table = {{new_name}} WHERE source_table = {{table_name}}

-- name: renew_digest
-- inputs: row_count, digest, snapshot, published
UPDATE varve_meta.snapshot_tables SET row_count = {{row_count}}, digest = {{digest}}
WHERE snapshot_id = {{snapshot}} AND table_name = {{published}}

-- name: text
-- inputs: is_text, column, is_integer, is_boolean, is_date, is_json, is_decimal, is_timestamp,
--         is_double, is_binary
{{! A value's text, the same on every engine. A decimal keeps its scale. }}
{{#is_text}}CAST({{column}} AS VARCHAR){{/is_text}}{{!
}}{{#is_integer}}CAST({{column}} AS VARCHAR){{/is_integer}}{{!
}}{{#is_boolean}}CAST({{column}} AS VARCHAR){{/is_boolean}}{{!
}}{{#is_date}}CAST({{column}} AS VARCHAR){{/is_date}}{{!
}}{{#is_json}}{{>probe/text}}{{/is_json}}{{!
}}{{#is_decimal}}regexp_replace(regexp_replace(CAST({{column}} AS VARCHAR), '^\.', '0.'), '^-\.', '-0.'){{/is_decimal}}{{!
}}{{#is_timestamp}}regexp_replace({{>hash/timestamp}}, '\.?0+$', ''){{/is_timestamp}}{{!
}}{{#is_double}}{{>hash/double}}{{/is_double}}{{!
}}{{#is_binary}}{{>hash/binary}}{{/is_binary}}
