-- The rows that varve's reader has to judge.
SELECT _place{{#fields}}, {{column}}{{#is_timestamp}}, {{instant}}{{/is_timestamp}}{{/fields}}
FROM {{queried}}
WHERE {{>queried/doubt}}
ORDER BY _place
