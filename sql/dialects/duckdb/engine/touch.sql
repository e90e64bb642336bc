{{! Changes nothing. DuckDB cuts an unfinished commit off its log only when it next writes to it. }}
BEGIN TRANSACTION;
CREATE SCHEMA varve_warehouse.varve_recovery;
DROP SCHEMA varve_warehouse.varve_recovery;
COMMIT
