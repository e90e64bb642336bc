-- dialect: trino

-- name: make
-- inputs: table, query
CREATE OR REPLACE TABLE {{table}} AS
{{query}}

-- name: now
CAST(current_timestamp(6) AT TIME ZONE 'UTC' AS TIMESTAMP(6))

-- name: raise
-- inputs: query
SELECT CAST(fail(MIN(problem)) AS VARCHAR) AS refusal FROM (
{{query}}
) problems HAVING COUNT(*) > 0

-- name: usage
-- inputs: stage_comment, delivery_comment, store_comment
-- Use an Iceberg catalog, and a client that stops at the first error. Run the setup once. For each
-- delivery:
--   1. Fill {{stage_comment}} with its rows.
--   2. INSERT INTO {{delivery_comment}} (delivered_at, source) VALUES (TIMESTAMP '2024-01-02 09:00:00', 'crm');
--   3. Run the load: trino --catalog CATALOG --file load.sql
--
-- THE LOAD IS NOT ATOMIC, because Trino commits each statement by itself, and it takes no lock.
--   * Run one load at a time in the catalog, and no varve command that writes beside it.
--   * While it writes, readers may see a version closed before its successor is open.
--   * A refusal comes before the first write, except that of max_deletes for one of several batches.
--     If the load stops later, before it is logged, the next one refuses and gives its number N.
--     Take it back, in this order, and run it again:
--       DELETE FROM {{store_comment}}__versions WHERE _created = N;
--       UPDATE {{store_comment}}__versions SET _valid_to = NULL, _closed = NULL WHERE _closed = N;
--       UPDATE {{store_comment}}__versions SET _retired = NULL WHERE _retired = N;
--       DELETE FROM {{store_comment}}__ranges WHERE _load = N;
--       DELETE FROM {{store_comment}}__partitions WHERE _load = N;
--       DELETE FROM {{store_comment}}__events WHERE _load = N;
--       DELETE FROM varve_meta.deliveries WHERE load_id = N;
