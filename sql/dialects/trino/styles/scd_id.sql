lower(to_hex(md5(to_utf8({{>ask/encode_key}} || {{#start}}{{>hash/timestamp}}{{/start}}))))
