{{! DuckDB lists each overload apart, and without its CREATE statement. For JSON, see settled_view. }}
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
