-- How Trino sorts a page.
-- dialect: trino

-- name: sort_key
-- inputs: is_json, column
{{! json has no order. }}
{{#is_json}}{{>probe/text}}{{/is_json}}{{^is_json}}{{column}}{{/is_json}}
