{{! The keys that a full delivery speaks for and lacks. }}
SELECT v._key_id
FROM ({{>load/held}}) v
WHERE NOT EXISTS (SELECT 1 FROM {{keyed}} s WHERE s._key_id = v._key_id)
{{#is_sifted}}
  AND NOT EXISTS (SELECT 1 FROM {{sifted}} u WHERE u._unchanged = v._key_id)
{{/is_sifted}}
{{#partitioned}}
  AND {{>hash/partition}} IN (SELECT _partition FROM {{partitions}} WHERE _load = {{load}})
{{/partitioned}}
