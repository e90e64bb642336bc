{{! In groups, for the reason given in hash/append. }}
(''{{#columns}} || COALESCE({{>common/as_text}}, ''){{^last}} || ','{{/last}}{{#ends_group}}) || try(''{{/ends_group}}{{/columns}})
