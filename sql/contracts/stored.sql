{{! A stored table as rules see it. A column that came after the reading's load is empty. }}
SELECT {{#exposed}}{{#is_absent}}CAST(NULL AS {{type}}){{/is_absent}}{{^is_absent}}v.{{column}}{{/is_absent}} AS {{name}}, {{/exposed}}v._contract
FROM (
{{rows}}
) AS v
{{#entity_columns}}
WHERE CAST(v.{{column}} AS {{text_type}}) = {{entity}}
{{/entity_columns}}
