-- A snapshot's digest on PostgreSQL.
-- dialect: postgres

-- name: digest
-- inputs: cells(column, widens, type), query
{{! Without OFFSET 0, a column is computed anew for each use of it. }}
SELECT count(*), {{>snapshots/sums}}
FROM (
    SELECT {{>snapshots/row_hash}} AS row_hash
    FROM (
        SELECT {{#cells}}{{>snapshots/text}} AS {{column}}{{^last}}, {{/last}}{{/cells}}
        FROM (
            SELECT {{#cells}}{{#widens}}CAST({{column}} AS {{type}}) AS {{/widens}}{{column}}{{^last}}, {{/last}}{{/cells}}
            FROM (
{{query}}
            ) AS result ({{#cells}}{{column}}{{^last}}, {{/last}}{{/cells}})
        ) AS typed
        OFFSET 0
    ) AS texts
    OFFSET 0
) AS hashes

-- name: sums
{{! Each half is an unsigned number, least significant byte first. }}
coalesce(sum(
    CAST(get_byte(row_hash, 8) AS bigint) * 1
    + CAST(get_byte(row_hash, 9) AS bigint) * 256
    + CAST(get_byte(row_hash, 10) AS bigint) * 65536
    + CAST(get_byte(row_hash, 11) AS bigint) * 16777216
    + CAST(get_byte(row_hash, 12) AS bigint) * 4294967296
    + CAST(get_byte(row_hash, 13) AS bigint) * 1099511627776
    + CAST(get_byte(row_hash, 14) AS bigint) * 281474976710656
    + CAST(get_byte(row_hash, 15) AS numeric) * 72057594037927936), 0),
coalesce(sum(
    CAST(get_byte(row_hash, 0) AS bigint) * 1
    + CAST(get_byte(row_hash, 1) AS bigint) * 256
    + CAST(get_byte(row_hash, 2) AS bigint) * 65536
    + CAST(get_byte(row_hash, 3) AS bigint) * 16777216
    + CAST(get_byte(row_hash, 4) AS bigint) * 4294967296
    + CAST(get_byte(row_hash, 5) AS bigint) * 1099511627776
    + CAST(get_byte(row_hash, 6) AS bigint) * 281474976710656
    + CAST(get_byte(row_hash, 7) AS numeric) * 72057594037927936), 0)

-- name: row_hash
-- inputs: cells(kind, column)
decode(md5({{#cells}}COALESCE({{kind}} || CAST(octet_length({{column}}) AS VARCHAR) || ':' || {{column}}, ':'){{^last}} || {{/last}}{{/cells}}), 'hex')
