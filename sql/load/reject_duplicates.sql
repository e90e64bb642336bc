UPDATE {{stage}}
SET _problem = 'other rows have the same key and different values',
    _record = {{>load/record_text}}
WHERE _place IN (SELECT _place FROM {{duplicates}} WHERE _kinds > 1)
