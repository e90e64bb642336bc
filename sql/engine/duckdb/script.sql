-- dialect: duckdb

-- name: load
-- inputs: body
BEGIN;

{{body}}
COMMIT;

-- name: now
timezone('UTC', now())

-- name: raise
-- inputs: query
SET VARIABLE refusal = (SELECT error(MIN(problem)) FROM (
{{query}}
) problems HAVING COUNT(*) > 0)

-- name: setup
-- inputs: body
BEGIN;

{{body}}
COMMIT;

-- name: usage
-- inputs: stage_comment, delivery_comment
-- Run the setup once. For each delivery:
--   1. Fill {{stage_comment}} with its rows.
--   2. INSERT INTO {{delivery_comment}} (delivered_at, source) VALUES ('2024-01-02 09:00:00', 'crm');
--   3. Run the load: duckdb -bail warehouse.duckdb <load.sql
-- A load is one transaction: one that is refused or fails leaves no trace.
