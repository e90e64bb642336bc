-- The expressions for a delivery by query on DuckDB.
-- dialect: duckdb

-- name: json
-- inputs: column
CAST(CAST({{column}} AS JSON) AS VARCHAR)

-- name: hex_number
-- inputs: start
CAST('0x' || substr(_digest, {{start}}, 15) AS BIGINT)
