-- Refuse a database in which the table has another definition.
SELECT 'the table has another definition here; print the SQL again with varve sql' AS problem
FROM (
    {{>script/applied}}
) applied
WHERE definition NOT IN ({{#definitions}}{{definition}}{{^last}}, {{/last}}{{/definitions}})
