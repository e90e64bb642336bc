-- DuckDB's definitions. Macros are listed and compared apart, because listing them is slow.
-- dialect: duckdb

-- name: relations
SELECT schema_name, name, kind, listed
FROM (
  SELECT database_name, schema_name, table_name AS name, 'table' AS kind, sql AS listed
  FROM duckdb_tables()
  UNION ALL
  SELECT database_name, schema_name, view_name, 'view', sql FROM duckdb_views()
  UNION ALL
  SELECT database_name, schema_name, index_name, 'index', sql FROM duckdb_indexes()
)
WHERE database_name = current_database() AND schema_name <> 'varve_meta'

-- name: routines
{{! DuckDB lists each overload apart, and without its CREATE statement. }}
SELECT schema_name, function_name AS name, 'macro' AS kind,
       'CREATE MACRO ' || schema_name || '.' || function_name AS opening,
       list(struct_pack(head, is_table, body := macro_definition)) AS overloads,
       opening || string_agg(head || macro_definition, ', ' ORDER BY head || macro_definition) || ';' AS listed
FROM (
  SELECT schema_name, function_name, macro_definition, function_type = 'table_macro' AS is_table,
         '(' || coalesce(list_aggregate(
                  list_transform(parameters, lambda p, i: concat_ws(' ', p, parameter_types[i])),
                  'string_agg', ', '), '') || ') AS ' || if(is_table, 'TABLE ', '') AS head
  FROM duckdb_functions()
  WHERE database_name = current_database() AND schema_name <> 'varve_meta' AND NOT internal
)
GROUP BY schema_name, function_name

-- name: create_suspects
CREATE TEMP TABLE IF NOT EXISTS {{>objects/suspects}} (
  schema_name VARCHAR, name VARCHAR, kind VARCHAR, listed VARCHAR, definition VARCHAR
)

-- name: find_suspects
-- inputs: routines
{{! The objects that are not listed as they were recorded. Settling a text is slow, so the table
    stays for the connection's next commit. }}
CREATE OR REPLACE TEMP TABLE {{>objects/suspects}} AS
SELECT schema_name, name, kind, listed, compared.earlier,
       CASE WHEN known.definition IS NOT NULL THEN known.definition
            WHEN listed IS NULL OR kind NOT IN ('view', 'macro') THEN listed
            ELSE {{#routines}}{{>objects/settled_macro}}{{/routines}}{{^routines}}{{>objects/settled_view}}{{/routines}}
       END AS definition
FROM (
  SELECT *
  FROM (
    {{#routines}}
    {{>objects/routines}}
    {{/routines}}
    {{^routines}}
    {{>objects/relations}}
    {{/routines}}
  ) AS present
  FULL JOIN (
    SELECT schema_name, name, kind, definition AS earlier
    FROM (
      SELECT o.*, row_number() OVER (PARTITION BY schema_name, name, kind ORDER BY version DESC) AS age
      FROM varve_meta.objects AS o
      WHERE kind {{#routines}}={{/routines}}{{^routines}}<>{{/routines}} 'macro'
    ) AS aged
    WHERE age = 1
  ) AS recorded USING (schema_name, name, kind)
  WHERE listed IS DISTINCT FROM earlier
) AS compared
LEFT JOIN {{>objects/suspects}} AS known USING (schema_name, name, kind, listed)

-- name: changes
SELECT schema_name, name, kind, definition,
       CASE WHEN definition IS NULL THEN 'dropped'
            WHEN earlier IS NULL THEN 'created'
            ELSE 'changed' END AS change
FROM {{>objects/suspects}}
WHERE definition IS DISTINCT FROM earlier

-- name: suspects
-- inputs: routines
temp.main.varve_suspect_{{#routines}}routines{{/routines}}{{^routines}}relations{{/routines}}

-- name: settled_view
{{! DuckDB spells a new view's types as they were typed, and one read from the file in its own way:
    TIMESTAMP(6) becomes TIMESTAMP. A trip through JSON gives the second spelling at once. }}
coalesce(
  regexp_extract(listed, '^(?:"[^"]*"|[^"])*? AS ')
    || try(json_deserialize_sql(json_serialize_sql(regexp_replace(listed, '^(?:"[^"]*"|[^"])*? AS ', ''))))
    || ';',
  listed)

-- name: settled_macro
opening || array_to_string(list_sort(list_transform(overloads, lambda o:
  o.head || coalesce(CASE WHEN o.is_table THEN try(json_deserialize_sql(json_serialize_sql(o.body))) END, o.body)
)), ', ') || ';'
