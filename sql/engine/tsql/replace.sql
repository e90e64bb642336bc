-- SQL Server's table functions.
-- dialect: tsql

-- name: create_function
-- inputs: object, times(time), body
CREATE FUNCTION {{object}}({{#times}}{{time}} TIMESTAMP(6){{^last}}, {{/last}}{{/times}})
RETURNS TABLE AS RETURN
{{body}}
