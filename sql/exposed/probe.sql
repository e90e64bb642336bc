SELECT * FROM (
{{body}}
) AS probed
LIMIT 0
