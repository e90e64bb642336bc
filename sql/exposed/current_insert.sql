INSERT INTO {{object}} ({{#shown}}{{name}}{{^last}}, {{/last}}{{/shown}})
SELECT {{>ask/shown_columns}}
FROM ({{rows}}) AS v
WHERE NOT EXISTS (
    SELECT 1
    FROM {{object}} AS kept
    WHERE {{#key}}v.{{column}} IS NOT DISTINCT FROM kept.{{name}}{{^last}} AND {{/last}}{{/key}}
)
