SELECT _key_id, {{>hash/key_hash}} AS _key_hash{{#key}}, {{column}} AS {{name}}{{/key}}
FROM {{keys}}
