-- Brings varve_meta from an earlier format to the present one. The first two can be run again.

-- name: add_to_loads
-- inputs: column, type
-- A log of format 1 lacks this column.
ALTER TABLE varve_meta.loads ADD COLUMN IF NOT EXISTS {{column}} {{type}}

-- name: set_format
-- inputs: format_version
UPDATE varve_meta.format SET version = {{format_version}} WHERE version < {{format_version}}

-- name: set_inferences
-- inputs: inferences, load
{{! What a load of format 1 inferred, as worked out from the definitions around it. }}
UPDATE varve_meta.loads SET inferences = {{inferences}} WHERE load_id = {{load}}
