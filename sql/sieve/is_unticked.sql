_key_id IN (SELECT _key_id FROM {{unticked}})
