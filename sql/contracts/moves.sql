{{! How many rows only the new rules give, how many only the old ones, and how many of both share a
    key. Values compare as text, because a rule may change a column's type. }}
WITH old_rows AS (
    SELECT {{#old_columns}}{{>contracts/text}} AS {{name}}{{^last}}, {{/last}}{{/old_columns}} FROM (
{{old_query}}
    ) AS q
), new_rows AS (
    SELECT {{#new_columns}}{{>contracts/text}} AS {{name}}{{^last}}, {{/last}}{{/new_columns}} FROM (
{{new_query}}
    ) AS q
), came AS (
    SELECT * FROM new_rows EXCEPT ALL SELECT * FROM old_rows
), gone AS (
    SELECT * FROM old_rows EXCEPT ALL SELECT * FROM new_rows
)
SELECT (SELECT count(*) FROM came), (SELECT count(*) FROM gone),
{{#has_key}}
       (SELECT count(*) FROM (
           SELECT {{#key}}{{name}}{{^last}}, {{/last}}{{/key}} FROM came
           INTERSECT ALL
           SELECT {{#key}}{{name}}{{^last}}, {{/last}}{{/key}} FROM gone
       ) AS changed)
{{/has_key}}
{{^has_key}}
       0
{{/has_key}}
