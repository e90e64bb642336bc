SELECT n.nspname, c.relname
FROM pg_class c
JOIN pg_namespace n ON n.oid = c.relnamespace
WHERE c.relkind = 'v' AND n.nspname LIKE 'pub%' AND obj_description(c.oid, 'pg_class') = {{mark}}
