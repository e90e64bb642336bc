-- dialect: postgres

-- name: close_few
-- inputs: versions, at, load, difference
-- Close the versions that the delivery ends.
{{! An array is looked up in the index, even while nested loops are off. }}
UPDATE {{versions}} SET _valid_to = {{at}}, _closed = {{load}}
WHERE _retired IS NULL AND _valid_to IS NULL
  AND _key_id = ANY (ARRAY(SELECT _key_id FROM {{difference}} WHERE _change <> 'added'))
