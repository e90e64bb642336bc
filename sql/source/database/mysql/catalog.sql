-- What a MariaDB or MySQL source holds, in the rows that postgres/catalog.sql describes.
-- dialect: mysql

-- name: relations
SELECT t.table_schema, t.table_name,
       CASE WHEN t.table_type = 'VIEW' THEN 'view' WHEN e.transactions = 'NO' THEN 'loose' ELSE 'table' END,
       CAST(t.create_time AS char), '', IF(BINARY t.table_schema <> BINARY DATABASE(), 'away', '')
FROM information_schema.tables t
LEFT JOIN information_schema.engines e ON e.engine = t.engine
WHERE t.table_type IN ('BASE TABLE', 'SYSTEM VERSIONED', 'VIEW') AND {{>catalog/is_of_user}}

-- name: is_of_user
table_schema NOT IN ('information_schema', 'mysql', 'performance_schema', 'sys', 'varve_meta', 'varve_store')

-- name: keys
-- System versioning adds the end of a row's life to each index.
SELECT table_schema, table_name, index_name, column_name,
       CASE WHEN index_name = 'PRIMARY' THEN 'primary'
            WHEN nullable = 'YES' OR column_name IS NULL THEN 'unfit' ELSE 'unique' END
FROM information_schema.statistics
WHERE non_unique = 0 AND {{>catalog/is_of_user}}
  AND (table_schema, table_name, COALESCE(column_name, '')) NOT IN (
      SELECT table_schema, table_name, column_name FROM information_schema.columns
      WHERE generation_expression = 'ROW END' AND {{>catalog/is_of_user}})
ORDER BY index_name = 'PRIMARY', BINARY index_name, seq_in_index

-- name: references
SELECT table_schema, table_name, constraint_name, column_name,
       referenced_table_schema, referenced_table_name, referenced_column_name
FROM information_schema.key_column_usage
WHERE referenced_table_name IS NOT NULL AND {{>catalog/is_of_user}}
ORDER BY BINARY constraint_name

-- name: notable
SELECT table_schema, table_name, column_name, 'invisible'
FROM information_schema.columns
WHERE extra LIKE '%INVISIBLE%' AND {{>catalog/is_of_user}}
ORDER BY ordinal_position
