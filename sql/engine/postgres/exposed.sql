-- The user's own views on PostgreSQL.
-- dialect: postgres

-- name: objects
-- inputs: has_set_aside
{{! Whatever a view can name, with its SQL where it has any. }}
WITH busy AS (
    {{>objects/busy}}
)
SELECT CAST(n.nspname AS TEXT), CAST(o.name AS TEXT),
       CASE WHEN o.id IN (SELECT id FROM busy) THEN NULL
            WHEN o.kind = 'v' THEN pg_get_viewdef(o.id)
            WHEN o.kind = 'routine' THEN coalesce(pg_get_function_sqlbody(o.id), o.source) END
FROM (
    SELECT oid AS id, relnamespace AS namespace, relname AS name, CAST(relkind AS TEXT) AS kind, NULL AS source
    FROM pg_class
    WHERE relkind IN ('r', 'p', 'f', 'v', 'm')
    UNION ALL
    SELECT oid, pronamespace, proname, 'routine', prosrc FROM pg_proc
) AS o
JOIN pg_namespace AS n ON n.oid = o.namespace
WHERE n.nspname NOT IN ('information_schema', 'varve_meta', 'varve_store') AND n.nspname NOT LIKE 'pg\_%'
{{#has_set_aside}}
UNION ALL
SELECT schema_name, name, creation FROM pg_temp.varve_set_aside WHERE is_wanted
{{/has_set_aside}}

-- name: create_shape
-- inputs: body
CREATE TEMPORARY VIEW varve_shape AS
{{body}}

-- name: compare_shape
-- inputs: schema_text, name_text
{{! The number of columns in which the table and its query differ. }}
SELECT count(*)
FROM (
    SELECT 1
    FROM pg_attribute
    WHERE attrelid IN (to_regclass('pg_temp.varve_shape'),
                       to_regclass(format('%I.%I', {{schema_text}}, {{name_text}})))
      AND attnum > 0
    GROUP BY attnum, attname, atttypid, atttypmod, attcollation
    HAVING count(*) = 1
) AS unpaired

-- name: drop_shape
DROP VIEW pg_temp.varve_shape

-- name: lock
-- inputs: object
LOCK TABLE {{object}} IN EXCLUSIVE MODE
