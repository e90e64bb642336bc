-- Give each new key its id.
INSERT INTO {{keys}} ({{>load/key_columns}}{{#stores_key_hash}}_key_hash, {{/stores_key_hash}}_key_id)
{{#is_first}}
SELECT {{>load/key_columns}}{{#stores_key_hash}}{{>hash/key_hash}}, {{/stores_key_hash}}_place
FROM {{stage}} s
{{/is_first}}
{{^is_first}}
SELECT {{>load/key_columns}}{{#stores_key_hash}}{{>hash/key_hash}}, {{/stores_key_hash}}
       (SELECT COALESCE(MAX(_key_id), 0) FROM {{keys}}) + ROW_NUMBER() OVER (ORDER BY _place)
FROM (
    SELECT {{>load/key_columns}}MIN(_place) AS _place
    FROM {{stage}} s
    LEFT JOIN (SELECT {{match}} AS _known FROM {{keys}}) k ON k._known = s.{{match}}
    WHERE {{match}} IS NOT NULL AND k._known IS NULL
    GROUP BY {{#key}}{{column}}{{^last}}, {{/last}}{{/key}}{{#composite}}, _key{{/composite}}
) unseen
{{/is_first}}
