SELECT 'the stage has a duplicate key{{^keyless}} with differing values{{/keyless}}: '
       || {{#shown_key}}{{label}} || ' ' || COALESCE({{>hash/text}}, 'NULL'){{^last}} || ', ' || {{/last}}{{/shown_key}}
FROM {{duplicates}}{{^keyless}} WHERE _kinds > 1{{/keyless}}
