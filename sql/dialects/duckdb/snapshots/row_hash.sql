md5_number(concat({{#cells}}{{kind}} || strlen({{column}}), ':', {{column}}{{^last}}, {{/last}}{{/cells}}))
