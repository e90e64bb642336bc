-- The first rows of the first keys that are in dispute, and the number of such keys.
SELECT _group, _total, _rows, _part, _line{{#key}}, {{column}}{{/key}}
FROM (
    SELECT d.*, DENSE_RANK() OVER (ORDER BY _group) AS _nth_key,
           ROW_NUMBER() OVER (PARTITION BY _group ORDER BY _place) AS _nth_row,
           COUNT(CASE WHEN _place = _group THEN 1 END) OVER () AS _total
    FROM {{duplicates}} d
    WHERE _kinds > {{allowed_kinds}}
) disputed
WHERE _nth_key <= {{shown}} AND _nth_row <= 4
ORDER BY _group, _place
