-- The questions on Trino.
-- dialect: trino

-- name: changed_names
-- inputs: compared(column, label, ends_group)
{{! concat_ws takes few arguments. In groups, for the reason given in hash/append. }}
substr((''
{{#compared}}
    || IF(o.{{column}} IS DISTINCT FROM n.{{column}}, ',' || {{label}}, ''){{#ends_group}}) || try(''{{/ends_group}}
{{/compared}}
), 2)

-- name: key_order
-- inputs: key(name, column), has_column_v
{{! In ORDER BY, Trino takes `v` for the result's column of that name, if there is one. }}
{{#key}}{{#has_column_v}}{{name}}{{/has_column_v}}{{^has_column_v}}v.{{column}}{{/has_column_v}} NULLS LAST{{^last}}, {{/last}}{{/key}}
