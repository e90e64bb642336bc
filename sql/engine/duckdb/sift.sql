-- Sifting a derived table's result on DuckDB, where marks are faster than a join.
-- dialect: duckdb

-- name: mark
-- inputs: keys, result_rows
SELECT varve_clear_marks((SELECT COALESCE(MAX(_key_id), 0) FROM {{keys}}));
SELECT COUNT(varve_mark(_matched)) FROM {{result_rows}} WHERE _matched IS NOT NULL

-- name: is_matched
{{>sieve/is_marked}}
