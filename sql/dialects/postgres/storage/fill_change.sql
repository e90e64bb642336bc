{{#stored}}
UPDATE {{target}} SET _becomes = c._becomes
FROM {{conversions}} c
WHERE c._was = {{>storage/value_id}}
{{/stored}}
