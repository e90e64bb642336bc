-- dialect: tsql

-- name: unfit_keys
-- inputs: key(is_text, is_json, is_binary, column), composite, stage, keys
{{#key}}
{{#is_text}}
{{>validate/long_key}}
{{/is_text}}
{{#is_json}}
{{>validate/long_key}}
{{/is_json}}
{{#is_binary}}
{{>validate/long_key}}
{{^composite}}
UNION ALL
SELECT 'two keys differ only in trailing zero bytes, which SQL Server would ignore'
FROM (SELECT {{column}} FROM {{stage}} UNION ALL SELECT {{column}} FROM {{keys}}) k
GROUP BY {{column}} HAVING MIN(DATALENGTH({{column}})) <> MAX(DATALENGTH({{column}}))
{{/composite}}
{{/is_binary}}
{{/key}}
{{#composite}}
{{>validate/long_encoding}}
{{/composite}}

-- name: long_key
-- inputs: label, stage, keys, stored_label, column
{{! The storage has the say: an earlier release made it without a bound, for which COL_LENGTH is -1. }}
UNION ALL
SELECT 'the key column ' || {{label}} || ' has a value that is longer than its storage allows'
FROM {{stage}}
WHERE COL_LENGTH('{{keys}}', {{stored_label}}) > 0 AND DATALENGTH({{column}}) > COL_LENGTH('{{keys}}', {{stored_label}})

-- name: long_encoding
-- inputs: stage, keys
UNION ALL
SELECT 'the key columns together are longer than their storage allows'
FROM {{stage}}
WHERE COL_LENGTH('{{keys}}', '_key') > 0 AND DATALENGTH(_key) > COL_LENGTH('{{keys}}', '_key')
