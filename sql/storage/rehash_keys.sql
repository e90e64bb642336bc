UPDATE {{keys}}
SET {{#composite}}_key = {{>hash/key}}{{#stores_key_hash}}, {{/stores_key_hash}}{{/composite}}
{{#stores_key_hash}}
    _key_hash = {{>hash/key_hash}}
{{/stores_key_hash}}
{{^composite}}
{{^stores_key_hash}}
    _key_id = _key_id WHERE FALSE
{{/stores_key_hash}}
{{/composite}}
