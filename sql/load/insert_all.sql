-- Into an empty history, every row is a first version.
{{>load/insert_into}}
SELECT {{#columns}}s.{{column}}, {{/columns}}{{#is_first}}s._place{{/is_first}}{{^is_first}}k._key_id{{/is_first}}, {{last_row_id}} + s._place, 1,
       {{>load/new_version}}
FROM {{stage}} s
{{^is_first}}
JOIN {{keys}} k ON k.{{match}} = s.{{match}}
{{/is_first}}
WHERE s._problem IS NULL AND NOT s._deleted
