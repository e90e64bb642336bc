-- DuckDB writes a key's JSON itself.
-- dialect: duckdb

-- name: key_json
-- inputs: json_key(member, is_binary, column)
CAST(json_object(
{{#json_key}}
    {{member}}, {{#is_binary}}lower(hex({{column}})){{/is_binary}}{{^is_binary}}{{column}}{{/is_binary}}{{^last}},{{/last}}
{{/json_key}}
) AS VARCHAR)
