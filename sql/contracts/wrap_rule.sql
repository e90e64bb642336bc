{{! A rule as a statement that can be parsed. }}
SELECT * FROM (
{{^is_query}}SELECT ({{/is_query}}{{rule}}
{{^is_query}}){{/is_query}}) AS parsed
