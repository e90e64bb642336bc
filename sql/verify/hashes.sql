SELECT 'hash' AS _check, _key_id,
       'the values of the version from ' || {{>verify/start}} || ' do not match its _hash' AS _detail
FROM {{versions}}
WHERE _hash IS DISTINCT FROM {{row_digest}}
{{#has_former}}
  AND NOT {{>storage/is_frozen}}
{{/has_former}}
