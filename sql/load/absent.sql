{{! The keys that a full delivery speaks for and lacks. }}
SELECT v._key_id
{{#is_sifted}}
FROM {{unmatched}} v
{{/is_sifted}}
{{^is_sifted}}
FROM ({{>load/held}}) v
{{/is_sifted}}
LEFT JOIN (SELECT _key_id FROM {{keyed}}) s ON s._key_id = v._key_id
WHERE s._key_id IS NULL
{{#partitioned}}
  AND {{>hash/partition}} IN (SELECT _partition FROM {{partitions}} WHERE _load = {{load}})
{{/partitioned}}
