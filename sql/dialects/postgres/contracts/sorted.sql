{{! A rule's text has the database's collation, and json has no order. }}
{{#is_text}}CAST({{name}} AS text) COLLATE "C"{{/is_text}}{{!
}}{{#is_json}}CAST({{name}} AS text) COLLATE "C"{{/is_json}}{{!
}}{{^is_text}}{{^is_json}}{{name}}{{/is_json}}{{/is_text}}
