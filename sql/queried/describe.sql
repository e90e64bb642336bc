{{! The line break ends a comment at the end of the query. }}
SELECT * FROM (
{{query}}
) AS asked WHERE FALSE
