{{! In groups, for the reason given in hash/append. }}
(''{{#key}} || coalesce({{>common/as_text}}, 'NULL'){{^last}} || ', '{{/last}}{{#ends_group}}) || try(''{{/ends_group}}{{/key}})
