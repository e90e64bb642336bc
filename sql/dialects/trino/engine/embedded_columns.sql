{{! Runs in the embedded DuckDB. }}
SELECT * FROM (
{{query}}
) AS brought
LIMIT 0
