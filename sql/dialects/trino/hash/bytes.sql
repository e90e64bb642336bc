length(to_utf8({{>hash/text}}))
