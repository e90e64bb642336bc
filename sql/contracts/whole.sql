{{! Around the steps, each stored table's name stands for its rows at the reading's viewpoint. }}
{{#tables}}
{{#first}}WITH {{/first}}{{name}} AS (
{{body}}
){{^last}},{{/last}}
{{/tables}}
SELECT * FROM (
{{relation}}
) AS published
