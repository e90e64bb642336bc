-- dialect: tsql

-- name: create_function
-- inputs: object, times(time), body
CREATE FUNCTION {{object}}({{#times}}{{time}} TIMESTAMP(6){{^last}}, {{/last}}{{/times}})
RETURNS TABLE AS RETURN
{{body}}

-- name: keys
-- inputs: key(column, name), keys
SELECT _key_id, {{>hash/key_hash}} AS _key_hash{{#key}}, {{column}} AS {{name}}{{/key}}
FROM {{keys}}
