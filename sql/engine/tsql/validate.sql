-- dialect: tsql

-- name: unfit_keys
-- inputs: is_keyless, key(is_text, is_json, is_binary, column), composite, stage, keys
{{^is_keyless}}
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
UNION ALL
SELECT 'the key columns together are longer than their storage allows'
FROM {{stage}} WHERE DATALENGTH(_key) > NULLIF(COALESCE(COL_LENGTH('{{keys}}', '_key'), 1700), -1)
{{/composite}}
{{/is_keyless}}

-- name: long_key
-- inputs: label, stage, column, keys, stored_label
{{! The storage has the say, since an earlier release made it without a bound. COL_LENGTH is -1 for
    that, and NULL for a caller who may run the procedure but not see the table. }}
UNION ALL
SELECT 'the key column ' || {{label}} || ' has a value that is longer than its storage allows'
FROM {{stage}} WHERE DATALENGTH({{column}}) > NULLIF(COALESCE(COL_LENGTH('{{keys}}', {{stored_label}}), 1700), -1)
