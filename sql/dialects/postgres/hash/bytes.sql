octet_length({{>hash/text}})
