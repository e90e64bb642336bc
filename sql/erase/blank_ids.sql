SELECT _key_id FROM {{keys}} WHERE {{match}} IS NULL
