-- Whatever is tied to a table's views, also through others. None has its SQL here, since a column
-- cannot be taken from a view without dropping all of them, whichever columns they read.
WITH RECURSIVE tied AS (
    SELECT CAST('pg_class' AS REGCLASS) AS catalog, c.oid AS id
    FROM pg_class AS c
    JOIN pg_namespace AS n ON n.oid = c.relnamespace
    WHERE n.nspname = {{root_schema}} AND c.relkind IN ('r', 'v')
      AND c.relname IN ({{#views}}{{view}}{{^last}}, {{/last}}{{/views}})
    UNION
    SELECT 'pg_proc', p.oid
    FROM pg_proc AS p
    JOIN pg_namespace AS n ON n.oid = p.pronamespace
    WHERE n.nspname = {{root_schema}}
      AND p.proname IN ({{#views}}{{view}}{{^last}}, {{/last}}{{/views}})
    UNION
    SELECT CAST(CASE WHEN r.oid IS NULL THEN d.classid ELSE CAST('pg_class' AS REGCLASS) END AS REGCLASS),
           coalesce(r.ev_class, d.objid)
    FROM tied
    JOIN pg_depend AS d ON d.refclassid = tied.catalog AND d.refobjid = tied.id
    LEFT JOIN pg_rewrite AS r
           ON d.classid = CAST('pg_rewrite' AS REGCLASS) AND r.oid = d.objid AND r.rulename = '_RETURN'
    WHERE r.ev_class <> tied.id
       OR d.classid = CAST('pg_proc' AS REGCLASS)
       OR (d.classid = CAST('pg_type' AS REGCLASS) AND d.deptype = 'i')
),
found AS (
    SELECT coalesce(c.relnamespace, p.pronamespace) AS namespace, coalesce(c.relname, p.proname) AS name
    FROM tied
    LEFT JOIN pg_class AS c ON tied.catalog = CAST('pg_class' AS REGCLASS) AND c.oid = tied.id
    LEFT JOIN pg_proc AS p ON tied.catalog = CAST('pg_proc' AS REGCLASS) AND p.oid = tied.id
)
SELECT CAST(n.nspname AS VARCHAR), CAST(found.name AS VARCHAR), CAST(NULL AS VARCHAR)
FROM found
JOIN pg_namespace AS n ON n.oid = found.namespace
WHERE NOT (n.nspname = {{root_schema}} AND found.name IN ({{#views}}{{view}}{{^last}}, {{/last}}{{/views}}))
