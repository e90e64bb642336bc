-- The hash encoding on SQL Server.
-- dialect: tsql

-- name: bytes
DATALENGTH(CAST(CAST({{>hash/text}}{{>hash/utf8}})

-- name: text
-- inputs: is_text, column, is_json, is_integer, is_boolean, is_date, is_decimal, is_double,
--         is_timestamp, is_binary, is_uuid
{{! The canonical text of a column, NULL for NULL: equal values have equal texts. }}
{{#is_text}}{{column}}{{/is_text}}{{!
}}{{#is_json}}{{column}}{{/is_json}}{{!
}}{{#is_integer}}CAST({{column}} AS VARCHAR){{/is_integer}}{{!
}}{{#is_uuid}}LOWER(CONVERT(NVARCHAR(36), {{column}})){{/is_uuid}}{{!
}}{{#is_boolean}}(CASE {{column}} WHEN 1 THEN 'true' WHEN 0 THEN 'false' END){{/is_boolean}}{{!
}}{{#is_date}}CONVERT(NVARCHAR(10), {{column}}, 23){{/is_date}}{{!
}}{{#is_decimal}}{{>hash/decimal}}{{/is_decimal}}{{!
}}{{#is_double}}{{>hash/double}}{{/is_double}}{{!
}}{{#is_timestamp}}{{>hash/timestamp}}{{/is_timestamp}}{{!
}}{{#is_binary}}LOWER(CONVERT(NVARCHAR(MAX), {{column}}, 2)){{/is_binary}}

-- name: partition
-- inputs: partition()
{{! Without a text column it would have the database's collation, and clash with the stored one. }}
(''{{#partition}}{{>hash/append}}{{/partition}}){{>script/collation}}

-- name: decimal
-- inputs: column
{{! RTRIM drops only spaces, so the zeros pass through being spaces. }}
(CASE WHEN {{column}} = ROUND({{column}}, 0, 1) THEN CAST(CAST({{column}} AS DECIMAL(38, 0)) AS VARCHAR)
      ELSE REPLACE(RTRIM(REPLACE(CAST({{column}} AS VARCHAR), '0', ' ')), ' ', '0') END)

-- name: double
-- inputs: column
{{! The IEEE 754 bits, with one zero. SQL Server has no NaN. }}
(CASE WHEN {{column}} = 0 THEN '0000000000000000'
      ELSE LOWER(CONVERT(NVARCHAR(16), CAST({{column}} AS BINARY(8)), 2)) END)

-- name: timestamp
-- inputs: column
CONVERT(NVARCHAR(26), {{column}}, 121)

-- name: digest_open
-- inputs: sha256_128, md5, sha512, sha256
{{#sha256_128}}SUBSTRING({{/sha256_128}}HASHBYTES({{#md5}}'MD5'{{/md5}}{{#sha512}}'SHA2_512'{{/sha512}}{{!
}}{{#sha256}}'SHA2_256'{{/sha256}}{{#sha256_128}}'SHA2_256'{{/sha256_128}}, CAST(CAST(

-- name: digest_close
-- inputs: sha256_128
{{>hash/utf8}}){{#sha256_128}}, 1, 16){{/sha256_128}}

-- name: utf8
{{! Follows CAST(CAST( and a text, and makes it the bytes of its UTF-8. }}
 COLLATE Latin1_General_100_BIN2_UTF8 AS VARCHAR(MAX)) AS VARBINARY(MAX))
