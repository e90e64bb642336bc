{{! The root, and the views, routines and row types that depend on it, also through others. }}
SELECT CAST('pg_class' AS REGCLASS) AS catalog, c.oid AS id, TRUE AS is_root
FROM pg_class AS c
JOIN pg_namespace AS n ON n.oid = c.relnamespace
WHERE n.nspname = {{root_schema}} AND c.relname = {{root_name}}
  AND {{root_kind}} = CASE c.relkind WHEN 'v' THEN 'VIEW' WHEN 'r' THEN 'TABLE' END
UNION
SELECT 'pg_proc', p.oid, TRUE
FROM pg_proc AS p
JOIN pg_namespace AS n ON n.oid = p.pronamespace
WHERE n.nspname = {{root_schema}} AND p.proname = {{root_name}} AND {{root_kind}} = 'FUNCTION'
  AND p.proargnames[1] IN ('_t', '_t1') AND p.proargtypes[0] = CAST('timestamp' AS REGTYPE)
{{#drops}}
UNION
{{>dependants/step}}
{{/drops}}
