decode(md5({{#cells}}COALESCE({{kind}} || CAST(octet_length({{column}}) AS VARCHAR) || ':' || {{column}}, ':'){{^last}} || {{/last}}{{/cells}}), 'hex')
