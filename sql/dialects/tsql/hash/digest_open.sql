{{#sha256_128}}SUBSTRING({{/sha256_128}}HASHBYTES({{#md5}}'MD5'{{/md5}}{{#sha512}}'SHA2_512'{{/sha512}}{{!
}}{{#sha256}}'SHA2_256'{{/sha256}}{{#sha256_128}}'SHA2_256'{{/sha256_128}}, CAST(CAST(
