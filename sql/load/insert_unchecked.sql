-- A first load goes straight from the input into the versions, and is checked there.
-- Version 0 marks a row that does not belong.
{{>load/insert_into}}
SELECT {{#columns}}s.{{column}}, {{/columns}}s._place, s._place,
       CASE WHEN s._problem IS NULL AND NOT s._deleted THEN 1 ELSE 0 END,
       {{>load/new_version}}
FROM (
    {{>load/delivered}}
) s
