-- How PostgreSQL sorts a page.
-- dialect: postgres

-- name: sort_key
-- inputs: is_text, column, is_json
{{! A rule's text has the database's collation, and json has no order. }}
{{#is_text}}CAST({{column}} AS text) COLLATE "C"{{/is_text}}{{!
}}{{#is_json}}CAST({{column}} AS text) COLLATE "C"{{/is_json}}{{!
}}{{^is_text}}{{^is_json}}{{column}}{{/is_json}}{{/is_text}}
