SELECT _key_id,
       {{#stores_key_hash}}_key_hash{{/stores_key_hash}}{{^stores_key_hash}}{{key_digest}} AS _key_hash{{/stores_key_hash}},
       {{>views/key_json}} AS _key_json
FROM {{keys}}
WHERE {{match}} IS NOT NULL
