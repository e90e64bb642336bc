{{! Computes every value of the listed columns. }}
SELECT count(*){{#evaluated}}, max(length(CAST({{name}} AS VARCHAR))){{/evaluated}}
FROM (
{{query}}
) AS evaluated
