SELECT
  {{#columns}}
  {{#is_nested}}to_json(c{{number}}){{/is_nested}}{{^is_nested}}c{{number}}{{/is_nested}}{{^last}},{{/last}}
  {{/columns}}
FROM (
{{query}}
) AS given ({{#columns}}c{{number}}{{^last}}, {{/last}}{{/columns}})
