-- dialect: postgres

-- name: is_marked
-- inputs: chosen
{{! An array is looked up in the index, even while nested loops are off. }}
_key_id = ANY (ARRAY(SELECT _key_id FROM {{chosen}} m))
