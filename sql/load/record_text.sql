{{#columns}}COALESCE({{>common/as_text}}, ''){{^last}} || ',' || {{/last}}{{/columns}}
