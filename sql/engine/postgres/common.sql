-- The shared pieces, where PostgreSQL differs.
-- dialect: postgres

-- name: as_text
-- inputs: is_double, column, is_binary
{{! As DuckDB writes it, but bytes in hex. }}
{{#is_double}}CASE {{column}} WHEN 'NaN' THEN 'nan' WHEN 'Infinity' THEN 'inf' WHEN '-Infinity' THEN '-inf' {{!
}}ELSE regexp_replace(CAST({{column}} AS VARCHAR), '^(-?[0-9]+)$', '\1.0') END{{/is_double}}{{!
}}{{#is_binary}}{{>hash/binary}}{{/is_binary}}{{!
}}{{^is_double}}{{^is_binary}}CAST({{column}} AS VARCHAR){{/is_binary}}{{/is_double}}

-- name: from_hex
-- inputs: value
decode({{value}}, 'hex')

-- name: text_by_bytes
 COLLATE "C"
