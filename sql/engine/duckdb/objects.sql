-- DuckDB's definitions. Macros are listed and compared apart, because listing them is slow.
-- dialect: duckdb

-- name: relations
SELECT schema_name, name, kind, definition
FROM (
  SELECT database_name, schema_name, table_name AS name, 'table' AS kind, sql AS definition
  FROM duckdb_tables()
  UNION ALL
  SELECT database_name, schema_name, view_name, 'view', sql FROM duckdb_views()
  UNION ALL
  SELECT database_name, schema_name, index_name, 'index', sql FROM duckdb_indexes()
)
WHERE database_name = current_database() AND schema_name <> 'varve_meta'

-- name: routines
{{! DuckDB lists each overload apart, and without its CREATE statement. For JSON, see
    settled_view. }}
SELECT schema_name, function_name AS name, 'macro' AS kind,
       'CREATE MACRO ' || schema_name || '.' || function_name
         || string_agg(overload, ', ' ORDER BY overload) || ';' AS definition
FROM (
  SELECT schema_name, function_name,
         '(' || coalesce(list_aggregate(
                  list_transform(parameters, lambda p, i: concat_ws(' ', p, parameter_types[i])),
                  'string_agg', ', '), '') || ') AS '
           || CASE function_type
                WHEN 'table_macro' THEN 'TABLE ' || coalesce(
                  try(json_deserialize_sql(json_serialize_sql(macro_definition))), macro_definition)
                ELSE macro_definition
              END AS overload
  FROM duckdb_functions()
  WHERE database_name = current_database() AND schema_name <> 'varve_meta' AND NOT internal
)
GROUP BY schema_name, function_name

-- name: changes
-- inputs: present, routines
SELECT schema_name, name, kind, definition,
       CASE WHEN definition IS NULL THEN 'dropped'
            WHEN earlier IS NULL THEN 'created'
            ELSE 'changed' END AS change
FROM (
  SELECT schema_name, name, kind, earlier,
         CASE WHEN definition = earlier OR kind <> 'view' THEN definition
              ELSE {{>objects/settled_view}} END AS definition
  FROM (
    {{present}}
  ) AS present
  FULL JOIN (
    SELECT schema_name, name, kind, definition AS earlier
    FROM (
      SELECT o.*, row_number() OVER (PARTITION BY schema_name, name, kind ORDER BY version DESC) AS age
      FROM varve_meta.objects AS o
    ) AS aged
    WHERE age = 1 AND kind {{#routines}}={{/routines}}{{^routines}}<>{{/routines}} 'macro'
  ) AS recorded USING (schema_name, name, kind)
) AS compared
WHERE definition IS DISTINCT FROM earlier

-- name: settled_view
{{! DuckDB spells a new view's types as they were typed, and one read from the file in its own way:
    TIMESTAMP(6) becomes TIMESTAMP. A trip through JSON gives the second spelling at once. }}
coalesce(
  regexp_extract(definition, '^(?:"[^"]*"|[^"])*? AS ')
    || try(json_deserialize_sql(json_serialize_sql(regexp_replace(definition, '^(?:"[^"]*"|[^"])*? AS ', ''))))
    || ';',
  definition)
