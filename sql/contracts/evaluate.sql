{{! Computes every value of the listed columns. }}
SELECT count(*){{#evaluated}}, max(length({{>contracts/text}})){{/evaluated}}
FROM (
{{query}}
) AS evaluated ({{#evaluated}}{{name}}{{^last}}, {{/last}}{{/evaluated}})
