-- Contracts on DuckDB, whose parse tree tells what a rule reaches for.
-- dialect: duckdb

-- name: references
-- inputs: statement
{{! What a query reaches for, from its parse tree: a kind and a name each. }}
WITH parsed AS (
    SELECT json_serialize_sql({{statement}}, skip_null := true, skip_empty := true) AS tree
), nodes AS MATERIALIZED (
    SELECT n.key, n.fullkey, n.value AS node, n.value ->> 'type' AS type
    FROM parsed, json_tree(parsed.tree) AS n
    WHERE n.type = 'OBJECT'
)
SELECT 'syntax', node ->> 'error_message' FROM nodes
WHERE fullkey = '$' AND (node ->> 'error') = 'true'
UNION ALL
SELECT 'function', lower(node ->> 'function_name') FROM nodes WHERE type = 'FUNCTION'
UNION ALL
{{! With one argument, age counts from today. In x.age(y), x is parsed as a schema. }}
SELECT 'unstable', 'age with one argument' FROM nodes
WHERE type = 'FUNCTION' AND lower(node ->> 'function_name') = 'age'
  AND coalesce(json_array_length(node, 'children'), 0)
      + CAST(coalesce(node ->> 'schema', 'main') <> 'main' AS INTEGER) < 2
UNION ALL
SELECT 'unstable', node ->> '$.column_names[0]' FROM nodes
WHERE type = 'COLUMN_REF' AND json_array_length(node, 'column_names') = 1
  AND lower(node ->> '$.column_names[0]') IN (
      'current_date', 'current_time', 'current_timestamp', 'localtime', 'localtimestamp',
      'current_user', 'current_role', 'session_user', 'current_catalog', 'current_schema')
UNION ALL
SELECT 'unstable', 'a sample' FROM nodes WHERE key = 'sample'
UNION ALL
SELECT 'outside', 'a description of a table' FROM nodes WHERE type = 'SHOW_REF'
UNION ALL
SELECT 'outside', concat_ws('.', node ->> '$.function.schema', node ->> '$.function.function_name') || '()'
FROM nodes
WHERE type = 'TABLE_FUNCTION'
  AND lower(node ->> '$.function.function_name')
      NOT IN ('range', 'generate_series', 'unnest', 'json_each', 'json_tree')
UNION ALL
SELECT 'outside', concat_ws('.', node ->> 'schema_name', node ->> 'table_name') FROM nodes
WHERE type = 'BASE_TABLE' AND (node ->> 'schema_name') IS NOT NULL
UNION ALL
SELECT 'table', node ->> 'table_name' FROM nodes
WHERE type = 'BASE_TABLE' AND (node ->> 'schema_name') IS NULL
  AND lower(node ->> 'table_name') NOT IN (
      SELECT lower(node ->> 'key') FROM nodes WHERE regexp_matches(fullkey, 'cte_map"?\.map\[\d+\]$'))

-- name: unstable_functions
{{! Functions whose result may differ between two calls with the same arguments. The catalogue marks
    most; a macro counts if it calls one, or if it is a user's and so may be redefined. }}
WITH functions AS MATERIALIZED (
    SELECT lower(function_name) AS name, stability, internal, macro_definition
    FROM duckdb_functions()
), unstable AS (
    SELECT name FROM functions WHERE stability <> 'CONSISTENT' AND name <> 'error'
    UNION
    SELECT unnest(['current_localtime', 'current_localtimestamp', 'current_timestamp',
                   'current_setting', 'getvariable', 'version', 'reservoir_quantile'])
)
SELECT name FROM unstable
UNION
SELECT name
FROM functions
WHERE macro_definition IS NOT NULL
  AND (NOT internal OR list_has_any(regexp_extract_all(lower(macro_definition), '\w+'),
                                    (SELECT list(name) FROM unstable)))

-- name: marked
-- inputs: mark
{{! The views that carry the mark. }}
SELECT schema_name, view_name
FROM duckdb_views()
WHERE database_name = current_database() AND comment = {{mark}}

-- name: rule
-- inputs: forgives, rule
{{#forgives}}TRY{{/forgives}}({{rule}}
)
