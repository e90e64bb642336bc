-- Whatever is tied to a table's views, also through others. None has its SQL here, since a column
-- cannot be taken from a view without dropping all of them, whichever columns they read.
WITH RECURSIVE tied AS (
    SELECT CAST('pg_class' AS REGCLASS) AS catalog, c.oid AS id, TRUE AS is_root
    FROM pg_class AS c
    JOIN pg_namespace AS n ON n.oid = c.relnamespace
    WHERE n.nspname = {{root_schema}} AND c.relkind IN ('r', 'v')
      AND c.relname IN ({{#views}}{{view}}{{^last}}, {{/last}}{{/views}})
    UNION
    SELECT 'pg_proc', p.oid, TRUE
    FROM pg_proc AS p
    JOIN pg_namespace AS n ON n.oid = p.pronamespace
    WHERE n.nspname = {{root_schema}}
      AND p.proname IN ({{#views}}{{view}}{{^last}}, {{/last}}{{/views}})
    UNION
    {{>dependants/step}}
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
