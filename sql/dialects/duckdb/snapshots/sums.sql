coalesce(sum(CAST(row_hash >> 64 AS UBIGINT)), 0),
coalesce(sum(CAST(row_hash & CAST(18446744073709551615 AS UHUGEINT) AS UBIGINT)), 0)
