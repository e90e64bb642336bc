md5({{>ask/encode_key}} || {{#start}}{{>hash/timestamp}}{{/start}})
