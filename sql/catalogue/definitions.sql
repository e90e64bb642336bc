SELECT kind, name, definition
FROM (
    SELECT kind, name, definition,
           row_number() OVER (PARTITION BY kind, name ORDER BY revision DESC) AS age
    FROM varve_meta.models
) AS revisions
WHERE age = 1 AND definition <> ''
ORDER BY kind, name{{>common/text_by_bytes}}
