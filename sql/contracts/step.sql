{{! One step of a table's content. Users' SQL may end in a comment, so a new line follows it. }}
SELECT {{#outputs}}{{#has_rule}}{{>contracts/rule}}{{/has_rule}}{{^has_rule}}{{alias}}.{{input}}{{/has_rule}} AS {{name}}{{^last}}, {{/last}}{{/outputs}}
FROM (
{{relation}}
) AS {{alias}}{{#renames}} ({{#inputs}}{{name}}{{^last}}, {{/last}}{{/inputs}}){{/renames}}
{{#filters}}
WHERE {{>contracts/rule}}
{{/filters}}
