-- The expressions for a delivery by query on PostgreSQL.
-- dialect: postgres

-- name: json
-- inputs: column, type
CAST(to_json({{column}}) AS {{type}})

-- name: trimmed
-- inputs: column
trim_scale({{column}})

-- name: is_instant
-- inputs: column
pg_typeof({{column}}) = CAST('timestamptz' AS regtype)

-- name: hex_number
-- inputs: start
CAST(CAST('x' || substr(_digest, {{start}}, 15) AS BIT(60)) AS BIGINT)

-- name: once
    OFFSET 0
