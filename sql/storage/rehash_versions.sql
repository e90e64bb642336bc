UPDATE {{versions}}
SET _hash = {{>hash/row}}
{{#has_former}}
WHERE NOT {{>storage/is_frozen}}
{{/has_former}}
