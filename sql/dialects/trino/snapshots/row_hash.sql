md5(to_utf8({{#cells}}COALESCE({{kind}} || CAST(length(to_utf8({{column}})) AS VARCHAR) || ':' || {{column}}, ':'){{^last}} || {{/last}}{{/cells}}))
