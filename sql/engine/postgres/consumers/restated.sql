-- A snapshot's differences on PostgreSQL.
-- dialect: postgres

-- name: changed_names
-- inputs: cells(column, old_column, label)
array_to_string(ARRAY[
{{#cells}}
    CASE WHEN {{column}} IS DISTINCT FROM {{old_column}} THEN {{label}} END,
{{/cells}}
    CAST(NULL AS VARCHAR)], ',')
