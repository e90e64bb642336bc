{{#shown}}COALESCE(CAST({{name}} AS {{text_type}}), ''){{^last}} || ',' || {{/last}}{{/shown}}
