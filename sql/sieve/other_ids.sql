SELECT _key_id FROM {{others}}
