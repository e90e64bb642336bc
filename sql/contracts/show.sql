SELECT * FROM (
{{query}}
) AS shown
ORDER BY {{#order}}{{name}} NULLS LAST{{^last}}, {{/last}}{{/order}}
