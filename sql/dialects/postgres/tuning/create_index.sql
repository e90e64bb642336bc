{{#one_open}}
-- A key has at most one open version.
CREATE UNIQUE INDEX {{index}} ON {{versions}} (_key_id)
WHERE _valid_to IS NULL AND _retired IS NULL
{{/one_open}}
{{#by_key_id}}
CREATE INDEX {{index}} ON {{versions}} (_key_id)
{{/by_key_id}}
{{#one_id}}
CREATE UNIQUE INDEX {{index}} ON {{keys}} (_key_id)
{{/one_id}}
{{#by_key}}
-- Unlike a B-tree, a hash index takes keys of any length. Deliveries are staged with this collation.
CREATE INDEX {{index}} ON {{keys}} USING hash ({{match}}{{!
}}{{#composite}}{{>common/text_by_bytes}}{{/composite}}{{^composite}}{{#key}}{{>common/by_bytes}}{{/key}}{{/composite}})
{{/by_key}}
