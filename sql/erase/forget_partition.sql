-- A partition that held no other key would give away a part of this one.
DELETE FROM {{partitions}}
WHERE _partition IN (
    SELECT _partition
    FROM (SELECT {{>hash/partition}} AS _partition, _key_id FROM {{keys}} WHERE {{match}} IS NOT NULL) k
    GROUP BY _partition
    HAVING MIN(_key_id) = {{key_id}} AND MAX(_key_id) = {{key_id}})
