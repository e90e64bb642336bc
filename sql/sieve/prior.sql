-- The open versions that no record repeated. Those of the staged keys are among them.
SELECT *
FROM (
    SELECT _key_id, {{#composite}}{{>hash/key}} AS {{/composite}}{{match}}, _version, _hash{{#overwritten}}, {{column}}{{/overwritten}}
    FROM ({{>load/held}}) held
    WHERE {{>sieve/is_unticked}}
) v
{{#has_partition}}
WHERE {{match}} IN (SELECT {{match}} FROM {{stage}} s)
{{/has_partition}}
