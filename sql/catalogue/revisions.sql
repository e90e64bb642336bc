SELECT applied_at, definition
FROM varve_meta.models
WHERE kind = 'table' AND name = {{table_name}}
ORDER BY revision
