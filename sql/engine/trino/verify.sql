-- The checks' expressions on Trino.
-- dialect: trino

-- name: key_text
-- inputs: key(ends_group)
{{! In groups, for the reason given in hash/append. }}
(''{{#key}} || coalesce({{>common/as_text}}, 'NULL'){{^last}} || ', '{{/last}}{{#ends_group}}) || try(''{{/ends_group}}{{/key}})

-- name: start
regexp_replace(CAST(_valid_from AS VARCHAR), '\.?0*$')

-- name: end
regexp_replace(CAST(_valid_to AS VARCHAR), '\.?0*$')
