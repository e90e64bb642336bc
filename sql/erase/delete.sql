DELETE FROM {{target}} WHERE _key_id IN ({{>erase/key_ids}})
