SELECT name, definition
FROM (
    SELECT name, definition, row_number() OVER (PARTITION BY name ORDER BY revision DESC) AS age
    FROM varve_meta.models
    WHERE kind = 'table'
) AS revisions
WHERE age = 1
ORDER BY name
