SELECT table_name, 0 FROM information_schema.tables WHERE table_schema = 'varve_work'
UNION ALL
SELECT NULL, CAST(round(to_unixtime(current_timestamp(3)) * 1000) AS BIGINT)
