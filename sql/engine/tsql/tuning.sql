-- SQL Server's indexes. None is clustered, which is left to the owner. The names of storage have only
-- letters, digits and "_", so they may stand inside a literal.
-- dialect: tsql

-- name: index_one_open
-- inputs: versions, index
-- A key has at most one open version.
IF NOT EXISTS ({{>tuning/named_index}} AND object_id = OBJECT_ID('{{versions}}'))
CREATE UNIQUE INDEX {{index}} ON {{versions}} (_key_id)
WHERE _valid_to IS NULL AND _retired IS NULL

-- name: index_by_key_id
-- inputs: versions, index
-- It finds a key's versions.
IF NOT EXISTS ({{>tuning/named_index}} AND object_id = OBJECT_ID('{{versions}}'))
CREATE INDEX {{index}} ON {{versions}} (_key_id, _valid_from)

-- name: index_one_id
-- inputs: keys, index
IF NOT EXISTS ({{>tuning/named_index}} AND object_id = OBJECT_ID('{{keys}}'))
CREATE UNIQUE INDEX {{index}} ON {{keys}} (_key_id)

-- name: index_by_key
-- inputs: keys, composite, key(stored_label), index, match
-- It finds a key by its value, unless that column has no bound.
IF NOT EXISTS ({{>tuning/named_index}} AND object_id = OBJECT_ID('{{keys}}'))
   AND COL_LENGTH('{{keys}}', {{#composite}}'_key'{{/composite}}{{^composite}}{{#key}}{{stored_label}}{{/key}}{{/composite}}) > 0
CREATE INDEX {{index}} ON {{keys}} ({{match}})

-- name: named_index
-- inputs: index
SELECT 1 FROM sys.indexes WHERE name = PARSENAME('{{index}}', 1)
