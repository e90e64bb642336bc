{{! The number of rows, and the exact sums of both halves of each row's MD5: sums ignore order and,
    unlike XOR, count duplicates. A value is its kind, its length in bytes, a colon and its text;
    NULL is the colon alone. }}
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
        {{>snapshots/once}}
    ) AS texts
    {{>snapshots/once}}
) AS hashes
