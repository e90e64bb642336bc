-- What `copy` asks of the original and of its target.

-- name: widths
{{! Each stored table with its number of columns, as of the reader's snapshot. }}
SELECT table_schema, table_name, count(*)
FROM information_schema.columns
JOIN information_schema.tables USING (table_catalog, table_schema, table_name)
WHERE table_schema IN ('varve_meta', 'varve_store') AND table_type = 'BASE TABLE'
GROUP BY table_schema, table_name

-- name: objects
{{! The tables, views and functions outside varve's own two schemas. }}
SELECT schema_name, name
FROM (
{{>exposed/objects}}
) AS listed

-- name: rows
-- inputs: cells(has_one_zero, column, type), table
{{! The casts give both ends of a transfer the same types. }}
SELECT
{{#cells}}
    CAST({{#has_one_zero}}CASE {{column}} WHEN 0 THEN 0 ELSE {{column}} END{{/has_one_zero}}{{!
}}{{^has_one_zero}}{{column}}{{/has_one_zero}} AS {{type}}) AS {{column}}{{^last}},{{/last}}
{{/cells}}
FROM {{table}}

-- name: hash_keys
-- inputs: keys, match
{{! For an engine that stores the hash, which the original's works out in its views. }}
UPDATE {{keys}}
SET _key_hash = {{>hash/key_hash}}
WHERE {{match}} IS NOT NULL

-- name: birth
{{! The microsecond of the first object, which a warehouse shares with its copies alone. }}
SELECT min(recorded_at) FROM varve_meta.objects

-- name: events
{{! What has happened to a warehouse, the latest first. A repair changes neither number nor time. }}
SELECT 'load', load_id, loaded_at, mode = 'drop' FROM varve_meta.loads
UNION ALL
SELECT 'snapshot', snapshot_id, technical_time, FALSE FROM varve_meta.snapshots
ORDER BY 2 DESC
