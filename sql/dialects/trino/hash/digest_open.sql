{{#sha256_128}}substr(sha256({{/sha256_128}}{{#sha256}}sha256({{/sha256}}{{!
}}{{#sha512}}sha512({{/sha512}}{{#md5}}md5({{/md5}}to_utf8(
