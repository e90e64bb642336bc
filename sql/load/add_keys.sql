-- Give each new key its id.
INSERT INTO {{keys}} ({{>load/key_columns}}{{#stores_key_hash}}_key_hash, {{/stores_key_hash}}_key_id)
{{#is_first}}
SELECT {{>load/key_columns}}{{#stores_key_hash}}{{>hash/key_hash}}, {{/stores_key_hash}}_place
FROM {{stage}} s
{{/is_first}}
{{^is_first}}
SELECT {{>load/key_columns}}{{#stores_key_hash}}{{>hash/key_hash}}, {{/stores_key_hash}}
       {{#is_sieved}}{{last_key_id}}{{/is_sieved}}{{^is_sieved}}({{>load/last_key_id}}){{/is_sieved}} + ROW_NUMBER() OVER (ORDER BY _place)
FROM (
    SELECT {{>load/key_columns}}MIN(_place) AS _place
    FROM {{stage}} s
    LEFT JOIN (SELECT {{match}} AS _known FROM {{#is_sieved}}{{known}} old{{/is_sieved}}{{^is_sieved}}{{keys}}{{/is_sieved}}) k ON k._known = s.{{match}}
    WHERE {{match}} IS NOT NULL AND k._known IS NULL
    GROUP BY {{#key}}{{column}}{{^last}}, {{/last}}{{/key}}{{#composite}}, _key{{/composite}}
) unseen
{{/is_first}}
