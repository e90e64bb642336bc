{{#columns}}COALESCE(CAST({{column}} AS {{text_type}}), ''){{^last}} || ',' || {{/last}}{{/columns}}
