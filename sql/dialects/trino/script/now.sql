CAST(current_timestamp(6) AT TIME ZONE 'UTC' AS TIMESTAMP(6))
