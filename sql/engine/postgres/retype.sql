-- Changes a column's type on PostgreSQL, by the work table `conversions`.
-- dialect: postgres

-- name: prepare_change
-- inputs: target, new_type
{{! USING takes no subquery, so the new values wait in a column of their own. }}
ALTER TABLE {{target}} ADD COLUMN _becomes {{new_type}}

-- name: fill_change
-- inputs: target, conversions
UPDATE {{target}} SET _becomes = c._becomes
FROM {{conversions}} c
WHERE c._was = {{>retype/value_id}}

-- name: change_type
-- inputs: target, new_column, new_type
ALTER TABLE {{target}} ALTER COLUMN {{new_column}} SET DATA TYPE {{new_type}} USING _becomes

-- name: finish_change
-- inputs: target
ALTER TABLE {{target}} DROP COLUMN _becomes
