-- Close the open versions that gain an end and nothing else.
MERGE INTO {{versions}} v
USING (SELECT _key_id, _valid_from, _valid_to FROM {{wanted}} WHERE _action = 'close') w
ON v._key_id = w._key_id AND v._valid_from = w._valid_from AND v._retired IS NULL
WHEN MATCHED THEN UPDATE SET _valid_to = w._valid_to, _closed = {{load}}
