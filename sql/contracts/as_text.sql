{{#columns}}CAST({{name}} AS VARCHAR) AS {{name}}{{^last}}, {{/last}}{{/columns}}
