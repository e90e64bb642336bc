_key_id IN (SELECT _key_id FROM {{difference}} WHERE _change <> 'added')
