-- Styles on DuckDB.
-- dialect: duckdb

-- name: last_moment
v._valid_to - INTERVAL 1 MICROSECOND
