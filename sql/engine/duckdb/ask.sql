-- dialect: duckdb

-- name: encode_key
-- inputs: key()
{{! A chain of || would nest too deeply for a wide table. }}
concat({{#key}}{{>hash/part}}, {{/key}}'')

-- name: encode_tracked
-- inputs: tracked()
{{! A chain of || would nest too deeply for a wide table. }}
concat({{#tracked}}{{>hash/part}}, {{/tracked}}'')
