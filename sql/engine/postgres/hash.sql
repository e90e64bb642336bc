-- The hash encoding on PostgreSQL.
-- dialect: postgres

-- name: bytes
octet_length({{>hash/text}})

-- name: date
-- inputs: column
{{! A cast to text would follow the reader's DateStyle. }}
to_char(CAST({{column}} AS TIMESTAMP), 'YYYY-MM-DD')

-- name: decimal
-- inputs: column
CAST(trim_scale({{column}}) AS VARCHAR)

-- name: double
-- inputs: column
{{! The IEEE 754 bits, with one zero and one NaN. }}
CASE {{column}} WHEN 0 THEN '0000000000000000' WHEN 'NaN' THEN '7ff8000000000000' ELSE encode(float8send({{column}}), 'hex') END

-- name: timestamp
-- inputs: column
to_char({{column}}, 'YYYY-MM-DD HH24:MI:SS.US')

-- name: binary
-- inputs: column
encode({{column}}, 'hex')

-- name: digest_open
-- inputs: sha256_128, sha256, sha512, md5
{{#sha256_128}}substr(sha256({{/sha256_128}}{{#sha256}}sha256({{/sha256}}{{!
}}{{#sha512}}sha512({{/sha512}}{{#md5}}decode(md5({{/md5}}convert_to(

-- name: digest_close
-- inputs: sha256_128, md5
, 'UTF8')){{#sha256_128}}, 1, 16){{/sha256_128}}{{#md5}}, 'hex'){{/md5}}
