{{! Names the key of each finding; by its id where the keys table has lost it. }}
SELECT f._check,
       CASE WHEN k._key_id IS NULL THEN '_key_id ' || CAST(f._key_id AS VARCHAR)
            ELSE {{>verify/key_text}} END,
       f._detail
FROM (
{{findings}}
) AS f
LEFT JOIN {{keys}} AS k ON k._key_id = f._key_id
ORDER BY f._check{{>common/text_by_bytes}}, {{#key}}k.{{column}}{{>common/by_bytes}} NULLS LAST, {{/key}}f._key_id,
         f._detail{{>common/text_by_bytes}}
