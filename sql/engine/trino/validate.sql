-- dialect: trino

-- name: record_text
-- inputs: columns(ends_group)
{{! In groups, for the reason given in hash/append. }}
(''{{#columns}} || COALESCE({{>common/as_text}}, ''){{^last}} || ','{{/last}}{{#ends_group}}) || try(''{{/ends_group}}{{/columns}})
