-- Gives each table of the warehouse $nights more nights in its log, before its first. They have no rows.
CREATE TEMP TABLE nights AS
SELECT l.* REPLACE (l.load_id - 1000 * night AS load_id, l.delivered_at - to_days(night + 1) AS delivered_at)
FROM varve_meta.loads AS l, (SELECT CAST(range AS INTEGER) AS night FROM range(1, $nights + 1))
WHERE l.changed > 0;
INSERT INTO varve_meta.loads SELECT * FROM nights;
INSERT INTO varve_meta.deliveries SELECT load_id, table_name, delivered_at, delivered_at, 'all', FALSE FROM nights;
INSERT INTO varve_meta.runs (entry_id, started_at, recorded_at, table_name, file, outcome, load_id, delivered_at, is_settled)
SELECT load_id, delivered_at, delivered_at, table_name, table_name || '-' || delivered_at, 'loaded', load_id, delivered_at, TRUE
FROM nights;
