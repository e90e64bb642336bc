{{! The versions that a row repeats. }}
(SELECT v._key_id AS _unchanged
 FROM ({{>load/held}}) v
 WHERE NOT EXISTS (SELECT 1 FROM {{unmatched}} u WHERE u._key_id = v._key_id))
