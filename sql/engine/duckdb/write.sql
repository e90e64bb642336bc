-- dialect: duckdb

-- name: close_marked_timed
{{>write/update_timed}}
