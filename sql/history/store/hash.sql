-- Expressions for the hash encoding, which docs/internals/storage.md defines. It is part of the
-- stored format, and these texts are part of stored views: change neither.
--
-- Each dialect supplies `bytes` (the length of `text` in UTF-8), the texts of `decimal`, `double`,
-- `timestamp` and `binary`, and either `digest` or the two halves that it is made of.

-- name: digest
-- inputs: encoding
{{! The digest of the text `encoding`. }}
{{>hash/digest_open}}{{encoding}}{{>hash/digest_close}}

-- name: encode_key
-- inputs: key()
{{! The key's encoding in plain SQL, as stored views and `verify` need it. }}
(''{{#key}}{{>hash/append}}{{/key}})

-- name: encode_tracked
-- inputs: tracked()
{{! The same for the tracked columns. }}
(''{{#tracked}}{{>hash/append}}{{/tracked}})

-- name: key
-- inputs: key()
{{! The key's encoding for a write, which may use varve's own functions, as may the next four. }}
(''{{#key}}{{>hash/append}}{{/key}})

-- name: key_hash
{{! _key_hash. }}
{{>hash/digest_open}}{{>hash/encode_key}}{{>hash/digest_close}}

-- name: row
{{! _hash. }}
{{>hash/digest_open}}{{>hash/encode_tracked}}{{>hash/digest_close}}

-- name: untracked
-- inputs: untracked()
{{! A text that differs whenever an untracked column does. }}
(''{{#untracked}}{{>hash/append}}{{/untracked}})

-- name: overwritten
-- inputs: overwritten()
{{! The same for the `overwrite` columns. }}
(''{{#overwritten}}{{>hash/append}}{{/overwritten}})

-- name: partition
-- inputs: partition()
{{! What names a partition in T__partitions. }}
(''{{#partition}}{{>hash/append}}{{/partition}})

-- name: append
{{! Joins one more piece to an encoding. }}
 || {{>hash/part}}

-- name: part
-- inputs: number
{{! One column's piece of the encoding: NUMBER:BYTES:TEXT, or nothing for NULL. Pieces are joined
    in ascending order of number. src/engine/duckdb/hash.c computes the same. }}
COALESCE('{{number}}:' || CAST({{>hash/bytes}} AS VARCHAR) || ':' || {{>hash/text}}, '')

-- name: text
-- inputs: is_text, column, is_json, is_integer, is_boolean, is_date, is_decimal, is_double,
--         is_timestamp, is_binary, is_uuid
{{! The canonical text of a column, NULL for NULL: equal values have equal texts. }}
{{#is_text}}{{column}}{{/is_text}}{{!
}}{{#is_json}}{{column}}{{/is_json}}{{!
}}{{#is_integer}}CAST({{column}} AS VARCHAR){{/is_integer}}{{!
}}{{#is_uuid}}CAST({{column}} AS VARCHAR){{/is_uuid}}{{!
}}{{#is_boolean}}CAST({{column}} AS VARCHAR){{/is_boolean}}{{!
}}{{#is_date}}{{>hash/date}}{{/is_date}}{{!
}}{{#is_decimal}}{{>hash/decimal}}{{/is_decimal}}{{!
}}{{#is_double}}{{>hash/double}}{{/is_double}}{{!
}}{{#is_timestamp}}{{>hash/timestamp}}{{/is_timestamp}}{{!
}}{{#is_binary}}{{>hash/binary}}{{/is_binary}}

-- name: date
-- inputs: column
CAST({{column}} AS VARCHAR)
