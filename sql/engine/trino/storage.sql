-- dialect: trino

-- name: change_type
-- inputs: target, layout(is_subject, field), conversions, stored()
{{! Iceberg only widens a column, so the table is written anew. }}
CREATE OR REPLACE TABLE {{target}} AS
SELECT {{#layout}}{{#is_subject}}c._becomes AS {{/is_subject}}{{field}}{{^last}}, {{/last}}{{/layout}}
FROM {{target}}
LEFT JOIN {{conversions}} c ON c._was = {{#stored}}{{>storage/value_id}}{{/stored}}
