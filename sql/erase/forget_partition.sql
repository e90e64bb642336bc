-- A partition that held no other key would give away a part of this one.
DELETE FROM {{partitions}}
WHERE _partition IN (
    SELECT _partition
    FROM (SELECT {{>hash/partition}} AS _partition, _key_id FROM {{keys}} WHERE {{match}} IS NOT NULL) k
    GROUP BY _partition
    HAVING MIN(_key_id) = MAX(_key_id) AND MIN(_key_id) IN ({{>erase/key_ids}}))
{{#has_former}}
   -- Withdrawn loads may have had it in another type, and their partitions are of no more use.
   OR _load IN (SELECT load_id FROM varve_meta.loads WHERE undone_by IS NOT NULL)
{{/has_former}}
