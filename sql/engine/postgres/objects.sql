-- PostgreSQL's definitions.
-- dialect: postgres

-- name: lock
LOCK TABLE varve_meta.objects IN EXCLUSIVE MODE

-- name: present
-- inputs: after
{{! Those with a higher OID than `after`. }}
WITH busy AS (
  {{>objects/busy}}
),
schemas AS (
  SELECT oid, nspname
  FROM pg_namespace
  WHERE nspname NOT IN ('information_schema', 'varve_meta') AND nspname NOT LIKE 'pg\_%'
),
of_extensions AS (
  SELECT objid FROM pg_depend WHERE refclassid = CAST('pg_extension' AS REGCLASS) AND deptype = 'e'
)
SELECT CAST(n.nspname AS TEXT) AS schema_name, CAST(c.relname AS TEXT) AS name,
       CASE WHEN c.relkind IN ('v', 'm') THEN 'view' WHEN c.relkind IN ('i', 'I') THEN 'index'
            ELSE 'table' END AS kind,
       CASE WHEN c.oid IN (SELECT id FROM busy) THEN ''
            WHEN c.relkind IN ('v', 'm')
            THEN format('CREATE %sVIEW %I.%I AS', CASE c.relkind WHEN 'm' THEN 'MATERIALIZED ' END,
                        n.nspname, c.relname) || pg_get_viewdef(c.oid)
            WHEN c.relkind IN ('i', 'I') THEN pg_get_indexdef(c.oid) || ';'
            ELSE format('CREATE TABLE %I.%I(%s);', n.nspname, c.relname, array_to_string(ARRAY(
                   SELECT concat_ws(' ', quote_ident(attname), format_type(atttypid, atttypmod),
                                    CASE WHEN attnotnull THEN 'NOT NULL' END,
                                    CASE attgenerated WHEN '' THEN 'DEFAULT ' ELSE 'GENERATED ALWAYS AS ' END
                                      || pg_get_expr(adbin, adrelid))
                   FROM pg_attribute
                   LEFT JOIN pg_attrdef ON adrelid = attrelid AND adnum = attnum
                   WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped
                   ORDER BY attnum
                 ) || ARRAY(
                   SELECT pg_get_constraintdef(oid) FROM pg_constraint
                   WHERE conrelid = c.oid AND contype IN ('c', 'f', 'p', 'u', 'x') ORDER BY conname
                 ), ', ')) END AS definition
FROM pg_class AS c
JOIN schemas AS n ON n.oid = c.relnamespace
WHERE c.relkind IN ('r', 'p', 'f', 'v', 'm', 'i', 'I') AND c.oid > {{after}}
  AND c.oid NOT IN (SELECT objid FROM of_extensions)
UNION ALL
SELECT n.nspname, p.proname, CASE p.prokind WHEN 'p' THEN 'procedure' ELSE 'function' END,
       CASE WHEN bool_or(p.oid IN (SELECT id FROM busy)) THEN ''
            ELSE string_agg(CASE WHEN p.oid NOT IN (SELECT id FROM busy) THEN pg_get_functiondef(p.oid) END,
                            '' ORDER BY oidvectortypes(p.proargtypes) COLLATE "C") END
FROM pg_proc AS p
JOIN schemas AS n ON n.oid = p.pronamespace
WHERE p.prokind IN ('f', 'p') AND p.oid NOT IN (SELECT objid FROM of_extensions)
  AND p.proname IN (SELECT proname FROM pg_proc WHERE oid > {{after}})
GROUP BY n.nspname, p.proname, p.prokind

-- name: busy
{{! What another transaction is altering, and the views, indexes and routines on it. To read their
    definitions would wait for that transaction, which may in turn wait for this one. }}
WITH altered AS (
  SELECT relation AS id
  FROM pg_locks
  WHERE mode = 'AccessExclusiveLock' AND granted AND pid IS DISTINCT FROM pg_backend_pid()
    AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
    AND relation IS NOT NULL
)
SELECT id FROM altered
UNION
SELECT coalesce(r.ev_class, d.objid)
FROM altered
JOIN pg_depend AS d ON d.refclassid = CAST('pg_class' AS REGCLASS) AND d.refobjid = altered.id
LEFT JOIN pg_rewrite AS r ON d.classid = CAST('pg_rewrite' AS REGCLASS) AND r.oid = d.objid
