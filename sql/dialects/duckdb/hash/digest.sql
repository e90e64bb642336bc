{{! The digest of the text `encoding`. DuckDB has no SHA-512, so a stored view cannot use that. }}
{{#sha256_128}}unhex(substr(sha256({{encoding}}), 1, 32)){{/sha256_128}}{{!
}}{{#sha256}}unhex(sha256({{encoding}})){{/sha256}}{{!
}}{{#md5}}unhex(md5({{encoding}})){{/md5}}{{!
}}{{#sha512}}varve_digest('sha512', {{encoding}}){{/sha512}}
