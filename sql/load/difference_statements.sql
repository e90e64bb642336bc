-- The difference as statements, for a delivery that is not simply the newest.
SELECT {{#columns}}s.{{column}}, {{/columns}}d._key_id, {{at}} AS _at,
       d._change <> 'removed' AS _present, FALSE AS _void, s._hash, {{load}} AS _load,
       {{>load/source}} AS _source, {{contract}} AS _contract, s._line, s._place,
       {{delivered_at}} AS _delivered_at
FROM {{difference}} d
LEFT JOIN {{stage}} s ON s._place = d._place
