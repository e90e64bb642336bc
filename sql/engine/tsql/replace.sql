-- SQL Server's table functions. Bragi's helpers are procedures, as they are in Bragi.
-- dialect: tsql

-- name: create_function
-- inputs: is_helper, object, times(time), body
{{#is_helper}}
CREATE OR ALTER PROCEDURE {{object}} {{#times}}{{time}} TIMESTAMP(6){{^last}}, {{/last}}{{/times}} AS
{{/is_helper}}
{{^is_helper}}
CREATE FUNCTION {{object}}({{#times}}{{time}} TIMESTAMP(6){{^last}}, {{/last}}{{/times}})
RETURNS TABLE AS RETURN
{{/is_helper}}
{{body}}
