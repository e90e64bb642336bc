-- dialect: duckdb

-- name: close_few_timed
{{>write/update_timed}}
