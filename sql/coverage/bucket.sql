{{! Ranges never cross a bucket, so that finding a key's ranges is a join on equality. }}
CAST((_key_id - _key_id % 4096) / 4096 AS BIGINT)
