-- dialect: duckdb

-- name: create_function
-- inputs: replaces, object, times(time), body
CREATE {{#replaces}}OR REPLACE {{/replaces}}MACRO {{object}}({{#times}}{{time}}{{^last}}, {{/last}}{{/times}}) AS TABLE
{{body}}

-- name: drop_function
-- inputs: object
DROP MACRO TABLE IF EXISTS {{object}}

-- name: key_json
-- inputs: json_key(member, is_binary, column)
CAST(json_object(
{{#json_key}}
    {{member}}, {{#is_binary}}lower(hex({{column}})){{/is_binary}}{{^is_binary}}{{column}}{{/is_binary}}{{^last}},{{/last}}
{{/json_key}}
) AS VARCHAR)
