INSERT INTO {{object}}
SELECT * FROM (
{{body}}
) AS fresh
