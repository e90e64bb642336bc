SELECT 'key id' AS _check, min(_key_id) AS _key_id,
       'the key is listed ' || CAST(count(*) AS VARCHAR) || ' times' AS _detail
FROM {{keys}}
WHERE {{match}} IS NOT NULL
GROUP BY {{#key}}{{column}}{{^last}}, {{/last}}{{/key}}
HAVING count(*) > 1
UNION ALL
SELECT 'key id', _key_id, CAST(count(*) AS VARCHAR) || ' keys share one _key_id'
FROM {{keys}}
GROUP BY _key_id
HAVING count(*) > 1
UNION ALL
SELECT 'key id', v._key_id,
       'the key of the version from ' || {{>verify/start}} || ' is not that of its _key_id'
FROM {{#has_former}}(SELECT * FROM {{versions}} WHERE NOT {{>storage/is_frozen}}){{/has_former}}{{^has_former}}{{versions}}{{/has_former}} AS v
LEFT JOIN {{keys}} AS k ON k._key_id = v._key_id
WHERE k._key_id IS NULL{{#key}} OR k.{{column}} IS DISTINCT FROM v.{{column}}{{/key}}
{{#composite}}
UNION ALL
SELECT 'key encoding', _key_id, '_key does not match the values'
FROM {{keys}}
WHERE _key IS DISTINCT FROM NULLIF({{>ask/encode_key}}, '')
{{/composite}}
{{#stores_key_hash}}
UNION ALL
SELECT 'key encoding', _key_id, '_key_hash does not match the values'
FROM {{keys}}
WHERE {{match}} IS NOT NULL AND _key_hash IS DISTINCT FROM {{key_digest}}
{{/stores_key_hash}}
