DELETE FROM {{target}} WHERE _key_id = {{key_id}}
