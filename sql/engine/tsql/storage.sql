-- An index takes keys of 1,700 bytes, and no column of a MAX type. Only the storage is bounded: the
-- stage and every CAST keep whole values, so that validate/unfit_keys sees what does not fit.
-- dialect: tsql

-- name: column_type
-- inputs: is_key, is_keyless, is_text, is_json, is_binary, type
{{#is_keyless}}{{type}}{{/is_keyless}}{{^is_keyless}}{{^is_key}}{{type}}{{/is_key}}{{#is_key}}{{!
}}{{#is_text}}{{>storage/key_text_type}}{{/is_text}}{{!
}}{{#is_json}}{{>storage/key_text_type}}{{/is_json}}{{!
}}{{#is_binary}}VARBINARY(1700){{/is_binary}}{{!
}}{{^is_text}}{{^is_json}}{{^is_binary}}{{type}}{{/is_binary}}{{/is_json}}{{/is_text}}{{/is_key}}{{/is_keyless}}

-- name: key_text_type
-- inputs: is_keyless, text_type
{{#is_keyless}}{{text_type}}{{/is_keyless}}{{^is_keyless}}NVARCHAR(850){{>script/collation}}{{/is_keyless}}
