{{#stored}}
SELECT DISTINCT {{>storage/value_id}} AS _was, {{column}}
FROM {{target}}
WHERE {{column}} IS NOT NULL
{{/stored}}
