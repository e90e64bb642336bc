SELECT * FROM (
{{query}}
) AS shown
ORDER BY {{#order}}{{>contracts/sorted}} NULLS LAST{{^last}}, {{/last}}{{/order}}
