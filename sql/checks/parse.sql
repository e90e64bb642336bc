{{! An unused WITH query is parsed, but its columns are not looked up. }}
WITH unused AS (SELECT ({{condition}}))
SELECT TRUE LIMIT 0
