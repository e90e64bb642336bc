{{! Turns the types that values.c cannot print into ones that it can. }}
SELECT
  {{#columns}}
  {{#is_kept}}{{column}}{{/is_kept}}
  {{^is_kept}}CAST({{column}} AS {{type}}){{/is_kept}}{{^last}},{{/last}}
  {{/columns}}
FROM query({{query}}) AS given ({{#columns}}{{column}}{{^last}}, {{/last}}{{/columns}})
