SELECT {{#columns}}{{column}}, {{/columns}}_part FROM {{stage}}
