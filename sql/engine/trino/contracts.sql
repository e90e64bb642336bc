-- dialect: trino

-- name: marked
-- inputs: schemas(name), mark
SELECT schema_name, table_name
FROM system.metadata.table_comments
WHERE catalog_name = current_catalog AND schema_name IN ('pub'{{#schemas}}, {{name}}{{/schemas}})
  AND comment = {{mark}}

-- name: rule
-- inputs: forgives, rule
{{#forgives}}TRY{{/forgives}}({{rule}}
)

-- name: sorted
-- inputs: is_json, name
{{#is_json}}{{>contracts/text}}{{/is_json}}{{^is_json}}{{name}}{{/is_json}}

-- name: text
-- inputs: is_binary, name, is_json
{{#is_binary}}to_hex({{name}}){{/is_binary}}{{!
}}{{#is_json}}json_format(CAST({{name}} AS JSON)){{/is_json}}{{!
}}{{^is_binary}}{{^is_json}}CAST({{name}} AS VARCHAR){{/is_json}}{{/is_binary}}

-- name: unstable_functions
{{! SHOW FUNCTIONS is no help: it is slow to plan, passes the clock, and fails whatever takes a
    lambda. These are its other nondeterministic functions. }}
VALUES 'rand', 'random', 'shuffle', 'uuid'
