-- Lists what `copy` reads on PostgreSQL.
-- dialect: postgres

-- name: widths
{{! information_schema would hide a table that the role may not read, and the copy would lack it. }}
SELECT CAST(n.nspname AS TEXT), CAST(c.relname AS TEXT), count(*)
FROM pg_class AS c
JOIN pg_namespace AS n ON n.oid = c.relnamespace
JOIN pg_attribute AS a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
WHERE n.nspname IN ('varve_meta', 'varve_store') AND c.relkind IN ('r', 'p')
GROUP BY n.nspname, c.relname

-- name: objects
{{! Without their definitions: that of a view which a load has replaced since cannot be read. }}
SELECT CAST(n.nspname AS TEXT), CAST(o.name AS TEXT)
FROM (
    SELECT oid, relnamespace, relname FROM pg_class WHERE relkind IN ('r', 'p', 'f', 'v', 'm')
    UNION ALL
    SELECT oid, pronamespace, proname FROM pg_proc
) AS o (id, namespace, name)
JOIN pg_namespace AS n ON n.oid = o.namespace
WHERE n.nspname NOT IN ('information_schema', 'varve_meta', 'varve_store') AND n.nspname NOT LIKE 'pg\_%'
  AND o.id NOT IN (SELECT objid FROM pg_depend WHERE deptype = 'e')
