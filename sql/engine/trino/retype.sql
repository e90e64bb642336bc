-- Changes a column's type on Trino, by the work table `conversions`.
-- dialect: trino

-- name: change_type
-- inputs: target, layout(is_retyped, field), conversions
{{! Iceberg only widens a column, so the table is written anew. }}
CREATE OR REPLACE TABLE {{target}} AS
SELECT {{#layout}}{{#is_retyped}}c._becomes AS {{/is_retyped}}{{field}}{{^last}}, {{/last}}{{/layout}}
FROM {{target}}
LEFT JOIN {{conversions}} c ON c._was = {{>retype/value_id}}
