-- Sifting a derived table's result on DuckDB. A matched row only leaves a mark, since a work table
-- takes room until the transaction ends.
-- dialect: duckdb

-- name: begin
-- inputs: keys
SELECT varve_clear_marks((SELECT COALESCE(MAX(_key_id), 0) FROM {{keys}}))

-- name: is_kept
CASE WHEN v._key_id IS NULL THEN TRUE ELSE NOT varve_mark(v._key_id) END

-- name: order
 ORDER BY _matched

-- name: is_matched
{{>sieve/is_marked}}

-- name: matched_twice
m._kept
