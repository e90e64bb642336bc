SELECT * FROM (
{{query}}
) AS described
WHERE FALSE
