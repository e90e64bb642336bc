(SELECT * FROM {{versions}} WHERE _key_id = {{key_id}}) AS erased
