{{! concat_ws takes few arguments. In groups, for the reason given in hash/append. }}
substr((''
{{#compared}}
    || IF(o.{{column}} IS DISTINCT FROM n.{{column}}, ',' || {{label}}, ''){{#ends_group}}) || try(''{{/ends_group}}
{{/compared}}
), 2)
