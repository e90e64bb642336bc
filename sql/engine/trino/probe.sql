-- Parsing a user's SQL on Trino.
-- dialect: trino

-- name: parse
-- inputs: query
PREPARE varve_parsed FROM
{{query}}

-- name: text
-- inputs: is_binary, column, is_json
{{#is_binary}}to_hex({{column}}){{/is_binary}}{{!
}}{{#is_json}}json_format(CAST({{column}} AS JSON)){{/is_json}}{{!
}}{{^is_binary}}{{^is_json}}CAST({{column}} AS VARCHAR){{/is_json}}{{/is_binary}}
