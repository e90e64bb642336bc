-- Run the query, once, and keep its rows in varve's types.
SELECT
{{#fields}}
       {{#is_json}}{{>queried/json}}{{/is_json}}{{!
     }}{{#is_double}}CASE WHEN {{column}} = 0 THEN 0 WHEN {{column}} IS NOT NULL THEN {{>queried/double}} END{{/is_double}}{{!
     }}{{#is_wide}}CAST({{>queried/trimmed}} AS {{type}}){{/is_wide}}{{!
     }}{{#is_cast}}CAST({{>queried/in_utc}} AS {{type}}){{/is_cast}} AS {{column}},
{{#is_timestamp}}
       {{>queried/is_instant}} AS {{instant}},
{{/is_timestamp}}
{{/fields}}
       CASE WHEN FALSE THEN 0{{#fields}}{{#is_timestamp}}
            WHEN {{>queried/in_utc}} <> CAST({{>queried/in_utc}} AS {{type}}) THEN {{number}}{{/is_timestamp}}{{/fields}}
       END AS _rounded,
       ROW_NUMBER() OVER () AS _place
FROM (
{{query}}
) AS asked ({{#fields}}{{column}}{{^last}}, {{/last}}{{/fields}})
