-- What the cache must say of each key from now on. After a sieve, only of those that it let through.
{{#is_sieved}}
SELECT _key_id, TRUE AS _is_open, _print FROM {{keyed}} WHERE _good AND NOT _deleted
UNION ALL
SELECT _key_id, FALSE, NULL FROM {{difference}} WHERE _change = 'removed'
{{/is_sieved}}
{{^is_sieved}}
SELECT h._key_id, TRUE AS _is_open, p._print
FROM ({{>load/held}}) h
LEFT JOIN (
    SELECT _key_id, _print FROM {{keyed}} WHERE _good AND NOT _deleted
{{#is_sifted}}
    UNION ALL
    {{>sieve/unchanged_prints}}
{{/is_sifted}}
) p ON p._key_id = h._key_id
{{/is_sieved}}
ORDER BY 1
