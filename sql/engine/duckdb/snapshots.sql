-- A snapshot's digest on DuckDB.
-- dialect: duckdb

-- name: sums
coalesce(sum(CAST(row_hash >> 64 AS UBIGINT)), 0),
coalesce(sum(CAST(row_hash & CAST(18446744073709551615 AS UHUGEINT) AS UBIGINT)), 0)

-- name: row_hash
-- inputs: cells(kind, column)
md5_number(concat({{#cells}}{{kind}} || strlen({{column}}), ':', {{column}}{{^last}}, {{/last}}{{/cells}}))
