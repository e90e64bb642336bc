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
