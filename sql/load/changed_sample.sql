-- For some changed rows, spread over the delivery: which tracked columns differ.
SELECT {{#tracked}}s.{{column}} IS DISTINCT FROM v.{{column}}{{^last}}, {{/last}}{{/tracked}}
FROM (
    SELECT _key_id, _place
    FROM (
        SELECT _key_id, _place, ROW_NUMBER() OVER (ORDER BY _place) - 1 AS _rank
        FROM {{difference}}
        WHERE _change = 'changed'
    ) ranked
    WHERE MOD(_rank, {{stride}}) = 0
) d
JOIN {{stage}} s ON s._place = d._place
JOIN ({{>load/held}}) v ON v._key_id = d._key_id
