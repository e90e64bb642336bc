-- Trino's definitions.
-- dialect: trino

-- name: present
{{! information_schema.columns lists the columns of views too. A view's row takes their place. }}
SELECT table_schema AS schema_name, table_name AS name,
       CASE WHEN count(query) > 0 THEN 'view' ELSE 'table' END AS kind,
       CASE WHEN count(query) > 0
            THEN format('CREATE VIEW %s.%s AS %s;', table_schema, table_name, trim(max(query)))
            ELSE format('CREATE TABLE %s.%s(%s);', table_schema, table_name,
                        array_join(array_agg(declaration ORDER BY place), ', ')) END AS definition
FROM (
  SELECT table_schema, table_name, ordinal_position AS place, NULL AS query,
         CASE WHEN regexp_like(column_name, '^[a-z_][a-z0-9_]*$') THEN column_name
              ELSE '"' || replace(column_name, '"', '""') || '"' END
           || ' ' || data_type || CASE is_nullable WHEN 'NO' THEN ' NOT NULL' ELSE '' END AS declaration
  FROM information_schema.columns
  UNION ALL
  SELECT table_schema, table_name, 0, view_definition, NULL FROM information_schema.views
) AS parts
WHERE table_schema NOT IN ('information_schema', 'varve_meta', 'varve_tx', 'varve_work')
GROUP BY table_schema, table_name
HAVING table_schema <> 'varve_store' OR count(query) = 0
