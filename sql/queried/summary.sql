-- What tells this result from another, whatever the order of its rows.
SELECT MIN(_rounded), COUNT(*){{#halves}}, SUM(CAST({{>queried/hex_number}} AS DECIMAL(38, 0))){{/halves}}
FROM (
    SELECT _rounded, {{>queried/md5}} AS _digest
    FROM (SELECT _rounded, {{>queried/encoding}} AS _encoding FROM {{queried}}) encoded
{{>queried/once}}
) hashed
