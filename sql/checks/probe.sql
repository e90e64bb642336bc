{{! The WHERE clause refuses aggregates and window functions. }}
SELECT ({{condition}})
FROM ({{>checks/rows}}) AS checked
WHERE NOT {{>checks/outcome}}
LIMIT 0
