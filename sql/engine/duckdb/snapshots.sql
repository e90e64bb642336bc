-- dialect: duckdb

-- name: row_hash
-- inputs: cells, kind, column, last
md5_number(concat({{#cells}}{{kind}} || strlen({{column}}), ':', {{column}}{{^last}}, {{/last}}{{/cells}}))

-- name: sums
coalesce(sum(CAST(row_hash >> 64 AS UBIGINT)), 0),
coalesce(sum(CAST(row_hash & CAST(18446744073709551615 AS UHUGEINT) AS UBIGINT)), 0)
