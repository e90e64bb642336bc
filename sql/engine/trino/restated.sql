-- A snapshot's differences on Trino.
-- dialect: trino

-- name: changed_names
-- inputs: cells(column, old_column, label, ends_group)
substr((''
{{#cells}}
    || IF({{column}} IS DISTINCT FROM {{old_column}}, ',' || {{label}}, ''){{#ends_group}}) || try(''{{/ends_group}}
{{/cells}}
), 2)
