{{! The wanted key's fingerprint, and the secret behind it. }}
SELECT {{secret}} AS secret, {{fingerprint}} AS fingerprint
FROM (
    SELECT {{#wanted_key}}{{#is_null}}CAST(NULL AS {{type}}){{/is_null}}{{^is_null}}{{>ask/key_value}}{{/is_null}} AS {{column}}{{^last}}, {{/last}}{{/wanted_key}}
) wanted
