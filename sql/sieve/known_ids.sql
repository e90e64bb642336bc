SELECT _key_id FROM {{known}}
