-- Some changed rows, spread over the delivery.
SELECT _key_id, _place
FROM (
    SELECT _key_id, _place, ROW_NUMBER() OVER (ORDER BY _place) - 1 AS _rank
    FROM {{difference}}
    WHERE _change = 'changed'
) ranked
WHERE MOD(_rank, {{stride}}) = 0
