-- Close the versions that the delivery ends.
UPDATE {{versions}} SET _valid_to = {{at}}, _closed = {{load}}
WHERE _retired IS NULL AND _valid_to IS NULL
  AND _key_id IN (SELECT _key_id FROM {{difference}} WHERE _change <> 'added')
