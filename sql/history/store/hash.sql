-- name: append
 || {{>hash/part}}

-- name: date
-- inputs: column
CAST({{column}} AS VARCHAR)

-- name: digest
-- inputs: encoding
{{! The digest of the text `encoding`. }}
{{>hash/digest_open}}{{encoding}}{{>hash/digest_close}}

-- name: key
-- inputs: key()
(''{{#key}}{{>hash/append}}{{/key}})

-- name: key_hash
{{>hash/digest_open}}{{>ask/encode_key}}{{>hash/digest_close}}

-- name: overwritten
-- inputs: overwritten()
(''{{#overwritten}}{{>hash/append}}{{/overwritten}})

-- name: part
-- inputs: number
{{! One column's piece of the encoding: NUMBER:BYTES:TEXT, or nothing for NULL. Pieces are joined
    in ascending order of number. src/engine/duckdb/hash.c computes the same. }}
COALESCE('{{number}}:' || CAST({{>hash/bytes}} AS VARCHAR) || ':' || {{>hash/text}}, '')

-- name: partition
-- inputs: partition()
(''{{#partition}}{{>hash/append}}{{/partition}})

-- name: row
{{>hash/digest_open}}{{>ask/encode_tracked}}{{>hash/digest_close}}

-- name: text
-- inputs: is_text, column, is_json, is_integer, is_boolean, is_date, is_decimal, is_double,
--         is_timestamp, is_binary
{{! The canonical text of a column, NULL for NULL: equal values have equal texts. }}
{{#is_text}}{{column}}{{/is_text}}{{!
}}{{#is_json}}{{column}}{{/is_json}}{{!
}}{{#is_integer}}CAST({{column}} AS VARCHAR){{/is_integer}}{{!
}}{{#is_boolean}}CAST({{column}} AS VARCHAR){{/is_boolean}}{{!
}}{{#is_date}}{{>hash/date}}{{/is_date}}{{!
}}{{#is_decimal}}{{>hash/decimal}}{{/is_decimal}}{{!
}}{{#is_double}}{{>hash/double}}{{/is_double}}{{!
}}{{#is_timestamp}}{{>hash/timestamp}}{{/is_timestamp}}{{!
}}{{#is_binary}}{{>hash/binary}}{{/is_binary}}

-- name: untracked
-- inputs: untracked()
(''{{#untracked}}{{>hash/append}}{{/untracked}})
