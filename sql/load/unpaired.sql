-- The rows that do not repeat the version that holds, and the versions that no row repeats.
SELECT s.*, v._key_id AS _unmatched{{#partition}}, v.{{column}} AS _held_{{number}}{{/partition}}
FROM {{delivered}} s
FULL JOIN ({{>load/held}}) v
  ON v._hash = CASE WHEN s._problem IS NULL AND NOT s._deleted THEN s._hash END
{{#key}}
 AND v.{{column}} = s.{{column}}
{{/key}}
{{#overwritten}}
 AND v.{{column}} IS NOT DISTINCT FROM s.{{column}}
{{/overwritten}}
WHERE s._place IS NULL OR v._key_id IS NULL
