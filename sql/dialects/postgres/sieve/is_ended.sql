{{! As in is_unticked.sql. }}
_key_id = ANY (ARRAY(SELECT _key_id FROM {{difference}} WHERE _change <> 'added'))
