DATALENGTH(CAST(CAST({{>hash/text}}{{>hash/utf8}})
