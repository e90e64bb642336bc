{{! The number of rows, and the exact sums of both halves of each row's MD5: sums ignore order and,
    unlike XOR, count duplicates. A value is its kind, its length in bytes, a colon and its text.
    concat skips NULLs, so NULL is the colon alone. }}
SELECT count(*),
       coalesce(sum(CAST(row_hash >> 64 AS UBIGINT)), 0),
       coalesce(sum(CAST(row_hash & CAST(18446744073709551615 AS UHUGEINT) AS UBIGINT)), 0)
FROM (
    SELECT md5_number(concat(
    {{#cells}}
        {{kind}} || strlen({{cell}}), ':', {{cell}}{{^last}},{{/last}}
    {{/cells}}
    )) AS row_hash
    FROM (
        SELECT {{#cells}}CAST({{cell}} AS VARCHAR) AS {{cell}}{{^last}}, {{/last}}{{/cells}}
        FROM (
{{query}}
        ) AS result ({{#cells}}{{cell}}{{^last}}, {{/last}}{{/cells}})
    ) AS texts
) AS hashes
