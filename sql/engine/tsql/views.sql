-- A table's views on SQL Server.
-- dialect: tsql

-- name: keys
-- inputs: key(column, name), keys
SELECT _key_id, {{>hash/key_hash}} AS _key_hash{{#key}}, {{column}} AS {{name}}{{/key}}
FROM {{keys}}
