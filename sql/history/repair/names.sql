-- Drops and renames a table: its storage, and the rows that name it in the catalogue.

-- name: count
-- inputs: versions, rejects
SELECT (SELECT COUNT(*) FROM {{versions}} WHERE _retired IS NULL), (SELECT COUNT(*) FROM {{rejects}})

-- name: drops
SELECT load_id, table_name FROM varve_meta.loads WHERE mode = 'drop' AND table_name <> '' ORDER BY load_id

-- name: forget
-- inputs: meta, table_name
DELETE FROM varve_meta.{{meta}} WHERE table_name = {{table_name}}

-- name: forget_counts
-- inputs: table_name
DELETE FROM varve_meta.erased_counts
WHERE load_id IN (SELECT load_id FROM varve_meta.loads WHERE table_name = {{table_name}})

-- name: forget_loads
-- inputs: table_name
-- The log may hold the table's values, such as a watermark.
DELETE FROM varve_meta.loads WHERE table_name = {{table_name}} AND mode <> 'drop'

-- name: forget_definitions
-- inputs: table_name
DELETE FROM varve_meta.models WHERE kind = 'table' AND name = {{table_name}}

-- name: move
-- inputs: meta, new_name, table_name
UPDATE varve_meta.{{meta}} SET table_name = {{new_name}} WHERE table_name = {{table_name}}

-- name: move_targets
-- inputs: new_name, table_name
UPDATE varve_meta.erased_references SET target = {{new_name}} WHERE target = {{table_name}}

-- name: move_loads
-- inputs: new_name, table_name
UPDATE varve_meta.loads SET table_name = {{new_name}} WHERE table_name = {{table_name}} AND mode <> 'drop'

-- name: move_definitions
-- inputs: new_name, table_name
UPDATE varve_meta.models SET name = {{new_name}} WHERE kind = 'table' AND name = {{table_name}}
