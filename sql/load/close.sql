-- Close the versions that the delivery ends.
UPDATE {{versions}} SET _valid_to = {{at}}, _closed = {{load}}
WHERE _retired IS NULL AND _valid_to IS NULL
  AND {{#is_sieved}}{{>sieve/is_ended}}{{/is_sieved}}{{^is_sieved}}_key_id IN (SELECT _key_id FROM {{difference}} WHERE _change <> 'added'){{/is_sieved}}
