-- Read the delivery. Of a row that only repeats the version that holds, keep just the key's id.
SELECT v._key_id AS _unchanged,
{{#columns}}
       CASE WHEN v._key_id IS NULL THEN s.{{column}} END AS {{column}},
{{/columns}}
{{#composite}}
       CASE WHEN v._key_id IS NULL THEN s._key END AS _key,
{{/composite}}
{{#sequenced}}
       s._sequence,
{{/sequenced}}
       CASE WHEN v._key_id IS NULL THEN s._hash END AS _hash,
       s._delivered_at, s._deleted, s._part, s._line, s._place, s._problem, s._record{{#has_prints}}, s._print{{/has_prints}}
FROM (
    {{>load/delivered}}
) s
LEFT JOIN (
    SELECT _key_id, {{#composite}}{{>hash/key}} AS {{/composite}}{{match}}, _hash{{#overwritten}}, {{column}}{{/overwritten}}
    FROM ({{>load/held}}) held
) v ON v.{{match}} = s.{{match}}
   AND v._hash = CASE WHEN s._problem IS NULL AND NOT s._deleted THEN s._hash END
{{#overwritten}}
   AND v.{{column}} IS NOT DISTINCT FROM s.{{column}}
{{/overwritten}}
