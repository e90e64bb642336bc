SELECT _unmatched AS _key_id{{#partition}}, _held_{{number}} AS {{column}}{{/partition}}
FROM {{unpaired}}
WHERE _place IS NULL
