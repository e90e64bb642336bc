-- The versions that hold and that no row repeated: the changed and the removed keys.
SELECT v._key_id{{#partition}}, v.{{column}}{{/partition}}
FROM ({{>load/held}}) v
LEFT JOIN {{sifted}} u ON u._unchanged = v._key_id
WHERE u._unchanged IS NULL
