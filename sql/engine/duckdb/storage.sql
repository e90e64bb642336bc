-- Tells DuckDB how to compress some of the versions' columns.
-- dialect: duckdb

-- name: mostly_null
 USING COMPRESSION rle

-- name: incompressible
 USING COMPRESSION uncompressed
