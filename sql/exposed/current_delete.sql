{{! Comparing values serves every kind of write alike, and leaves unchanged rows alone. }}
DELETE FROM {{object}} AS kept
WHERE NOT EXISTS (
    SELECT 1
    FROM ({{rows}}) AS v
    WHERE {{#shown}}v.{{column}} IS NOT DISTINCT FROM kept.{{name}}{{^last}} AND {{/last}}{{/shown}}
)
