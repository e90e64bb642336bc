-- dialect: postgres

-- name: change_type
-- inputs: subject(column, type), target
{{#subject}}
ALTER TABLE {{target}} ALTER COLUMN {{column}} SET DATA TYPE {{type}} USING _becomes
{{/subject}}

-- name: fill_change
-- inputs: stored(), target, conversions
{{#stored}}
UPDATE {{target}} SET _becomes = c._becomes
FROM {{conversions}} c
WHERE c._was = {{>storage/value_id}}
{{/stored}}

-- name: finish_change
-- inputs: target
ALTER TABLE {{target}} DROP COLUMN _becomes

-- name: prepare_change
-- inputs: subject(type), target
{{! USING takes no subquery, so the new values wait in a column of their own. }}
{{#subject}}
ALTER TABLE {{target}} ADD COLUMN _becomes {{type}}
{{/subject}}
