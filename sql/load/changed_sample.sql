-- Which tracked columns differ in each row of the sample.
SELECT {{#tracked}}s.{{column}} IS DISTINCT FROM v.{{column}}{{^last}}, {{/last}}{{/tracked}}
FROM ({{>load/held}}) v
JOIN (
    SELECT d._key_id{{#tracked}}, s.{{column}}{{/tracked}}
    FROM {{stage}} s
    JOIN {{sample}} d ON d._place = s._place
) s ON s._key_id = v._key_id
