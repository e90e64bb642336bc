-- Every key ever seen, with the id that it keeps for good. Of an erased one only the id is left.
CREATE TABLE {{keys}} (
{{#key}}
    {{column}} {{type}},
{{/key}}
{{#composite}}
    _key {{text_type}},  -- the key's encoding, so that NULL parts match in a plain join
{{/composite}}
{{#stores_key_hash}}
    _key_hash {{binary_type}},
{{/stores_key_hash}}
    _key_id BIGINT NOT NULL
)
