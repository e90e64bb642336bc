{{! One JSON list of schema and table pairs, each after those it refers to. NULL without foreign keys. }}
WITH RECURSIVE refers AS (
    SELECT schema_name, table_name, referenced_table
    FROM duckdb_constraints()
    WHERE database_name = 'varve_warehouse' AND constraint_type = 'FOREIGN KEY'
        AND lower(referenced_table) <> lower(table_name)
), depths AS (
    SELECT schema_name, table_name, 0 AS depth
    FROM duckdb_tables()
    WHERE database_name = 'varve_warehouse'
    UNION
    SELECT r.schema_name, r.table_name, d.depth + 1
    FROM refers r
    JOIN depths d ON d.schema_name = r.schema_name AND lower(d.table_name) = lower(r.referenced_table)
)
SELECT to_json(list([schema_name, table_name] ORDER BY depth))
FROM (SELECT schema_name, table_name, max(depth) AS depth FROM depths GROUP BY ALL)
WHERE EXISTS (FROM refers)
