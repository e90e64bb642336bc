-- dialect: postgres

-- name: is_ended
-- inputs: difference
{{! As in is_unticked.sql. }}
_key_id = ANY (ARRAY(SELECT _key_id FROM {{difference}} WHERE _change <> 'added'))

-- name: is_unticked
-- inputs: unticked
{{! An array is looked up in the index, even while nested loops are off. }}
_key_id = ANY (ARRAY(SELECT _key_id FROM {{unticked}}))
