-- A delivery's files as a relation. It lives in the embedded DuckDB, whatever the warehouse.
-- dialect: duckdb

-- name: relation
-- inputs: function
{{! The rows of a delivery, from the table function that reads its files. }}
{{function}}()

-- name: end_stream
{{! A stream that was freed before its end keeps its own transaction open until the next statement,
    which rolls it back. A function registered in between would be lost with it. }}
SELECT 1
