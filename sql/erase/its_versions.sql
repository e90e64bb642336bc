(SELECT * FROM {{versions}} WHERE _key_id IN ({{>erase/key_ids}})) AS erased
