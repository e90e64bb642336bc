-- The hash encoding on DuckDB. Writes call varve's functions in C; printed SQL, at the end, cannot.
-- dialect: duckdb

-- name: digest
-- inputs: sha256_128, encoding, sha256, md5, sha512
{{! The digest of the text `encoding`. DuckDB has no SHA-512, so a stored view cannot use that. }}
{{#sha256_128}}unhex(substr(sha256({{encoding}}), 1, 32)){{/sha256_128}}{{!
}}{{#sha256}}unhex(sha256({{encoding}})){{/sha256}}{{!
}}{{#md5}}unhex(md5({{encoding}})){{/md5}}{{!
}}{{#sha512}}varve_digest('sha512', {{encoding}}){{/sha512}}

-- name: encode_key
-- inputs: key()
{{! A chain of || would nest too deeply for a wide table. }}
concat({{#key}}{{>hash/part}}, {{/key}}'')

-- name: encode_tracked
-- inputs: tracked()
{{! A chain of || would nest too deeply for a wide table. }}
concat({{#tracked}}{{>hash/part}}, {{/tracked}}'')

-- name: key
-- inputs: key(number, column)
varve_encode({{#key}}{{number}}, {{column}}{{^last}}, {{/last}}{{/key}})

-- name: key_hash
-- inputs: algorithm, key(number, column)
varve_hash({{algorithm}}{{#key}}, {{number}}, {{column}}{{/key}})

-- name: row
-- inputs: algorithm, tracked(number, column)
varve_hash({{algorithm}}{{#tracked}}, {{number}}, {{column}}{{/tracked}})

-- name: untracked
-- inputs: untracked(number, column)
varve_encode(0, ''{{#untracked}}, {{number}}, {{column}}{{/untracked}})

-- name: overwritten
-- inputs: overwritten(number, column)
varve_encode(0, ''{{#overwritten}}, {{number}}, {{column}}{{/overwritten}})

-- name: bytes
strlen({{>hash/text}})

-- name: decimal
-- inputs: column
{{! Drops the fraction's trailing zeros, and adds the 0 that DuckDB omits for DECIMAL(n,n). }}
replace(regexp_replace(regexp_replace(CAST({{column}} AS VARCHAR), '^\.', '0.'), '\.0*$|(\.\d*[1-9])0*$', '\1'), '-.', '-0.')

-- name: double
-- inputs: column
{{! The IEEE 754 bits, with one zero and one NaN. }}
CASE
  WHEN {{column}} = 0 THEN '0000000000000000'
  WHEN isnan({{column}}) THEN '7ff8000000000000'
  ELSE lower(hex(CAST(CAST({{column}} AS BIT) AS BLOB)))
END

-- name: timestamp
-- inputs: column
strftime({{column}}, '%Y-%m-%d %H:%M:%S.%f')

-- name: binary
-- inputs: column
lower(hex({{column}}))

-- name: key
-- dialect: duckdb/script
{{>hash/encode_key}}

-- name: row
-- dialect: duckdb/script
-- inputs: row_digest
{{row_digest}}

-- name: untracked
-- dialect: duckdb/script
-- inputs: untracked()
concat('0:0:'{{#untracked}}, {{>hash/part}}{{/untracked}})

-- name: overwritten
-- dialect: duckdb/script
-- inputs: overwritten()
concat('0:0:'{{#overwritten}}, {{>hash/part}}{{/overwritten}})
