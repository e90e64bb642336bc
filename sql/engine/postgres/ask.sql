-- The questions on PostgreSQL.
-- dialect: postgres

-- name: changed_names
-- inputs: compared(column, label)
{{! concat_ws takes at most 100 arguments. }}
array_to_string(ARRAY[
{{#compared}}
    CASE WHEN o.{{column}} IS DISTINCT FROM n.{{column}} THEN {{label}} END,
{{/compared}}
    CAST(NULL AS VARCHAR)], ',')
