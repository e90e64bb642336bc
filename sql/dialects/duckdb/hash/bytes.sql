strlen({{>hash/text}})
