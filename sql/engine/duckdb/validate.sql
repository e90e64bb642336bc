-- dialect: duckdb

-- name: record_text
-- inputs: columns(column), text_type
{{! A chain of || would nest too deeply for a wide table. }}
concat_ws(','{{#columns}}, COALESCE(CAST({{column}} AS {{text_type}}), ''){{/columns}})
