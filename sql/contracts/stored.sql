{{! A stored table as rules see it. }}
SELECT {{#exposed}}v.{{column}} AS {{name}}{{^last}}, {{/last}}{{/exposed}}
FROM (
{{rows}}
) AS v
{{#entity_columns}}
WHERE CAST(v.{{column}} AS {{text_type}}) = {{entity}}
{{/entity_columns}}
