{{! Runs in the embedded DuckDB. }}
SELECT * FROM read_parquet({{folder}} || '/*.parquet', hive_partitioning = false)
