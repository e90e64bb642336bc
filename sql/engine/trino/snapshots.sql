-- A snapshot's digest on Trino.
-- dialect: trino

-- name: sums
{{! Each half is an unsigned number, least significant byte first. }}
coalesce(sum(CAST(from_big_endian_64(reverse(substr(row_hash, 9, 8))) AS DECIMAL(38, 0))
    + if(from_big_endian_64(reverse(substr(row_hash, 9, 8))) < 0, DECIMAL '18446744073709551616', 0)), 0),
coalesce(sum(CAST(from_big_endian_64(reverse(substr(row_hash, 1, 8))) AS DECIMAL(38, 0))
    + if(from_big_endian_64(reverse(substr(row_hash, 1, 8))) < 0, DECIMAL '18446744073709551616', 0)), 0)

-- name: row_hash
-- inputs: cells(kind, column)
md5(to_utf8({{#cells}}COALESCE({{kind}} || CAST(length(to_utf8({{column}})) AS VARCHAR) || ':' || {{column}}, ':'){{^last}} || {{/last}}{{/cells}}))
