SELECT COALESCE(MAX(_key_id), 0) FROM {{keys}}
