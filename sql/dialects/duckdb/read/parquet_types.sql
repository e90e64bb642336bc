SELECT column_type
FROM (DESCRIBE SELECT * FROM read_parquet({{path}}, hive_partitioning = false))
