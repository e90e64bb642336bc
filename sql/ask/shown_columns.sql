{{#shown}}v.{{column}} AS {{name}}{{^last}}, {{/last}}{{/shown}}
