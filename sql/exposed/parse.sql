{{! An unused WITH query is parsed, but its tables are not looked up. }}
WITH unused AS (
{{body}}
)
SELECT TRUE LIMIT 0
