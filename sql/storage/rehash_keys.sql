{{! Empty where the keys are stored with neither an encoding nor a hash. }}
{{#composite}}
UPDATE {{keys}}
SET _key = NULLIF({{>hash/key}}, ''){{#stores_key_hash}}, _key_hash = {{>hash/key_hash}}{{/stores_key_hash}}
{{/composite}}
{{^composite}}
{{#stores_key_hash}}
UPDATE {{keys}}
SET _key_hash = {{>hash/key_hash}}
{{/stores_key_hash}}
{{/composite}}
