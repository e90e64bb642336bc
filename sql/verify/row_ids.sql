SELECT 'row id' AS _check, min(_key_id) AS _key_id,
       CAST(count(*) AS VARCHAR) || ' versions have _row_id ' || CAST(_row_id AS VARCHAR) AS _detail
FROM {{versions}}
WHERE _retired IS NULL
GROUP BY _row_id
HAVING count(*) > 1
