-- One day of a made-up table. Overnight 10 rows in 1,000 change, 2 are new and 1 is gone.
CREATE TABLE landing.$table AS
SELECT id, 'name ' || CAST(id * 7919 % 90001 AS varchar) AS name,
       'town ' || CAST(id * 31 % 2503 AS varchar) AS town,
       CAST(id * 613 % 3000017 + IF(id % 100 = 7, $day, 0) AS decimal(12, 2)) AS balance
FROM (
    SELECT CAST(thousand AS bigint) * 1000 + unit AS id
    FROM (SELECT high * 100 + low AS thousand
          FROM UNNEST(sequence(0, $rows / 100000 + 1)) AS h (high), UNNEST(sequence(0, 99)) AS l (low)),
         UNNEST(sequence(1, 1000)) AS u (unit)
)
WHERE id <= $rows + $day * $rows / 500 AND ($day = 0 OR id % 1000 <> 3)
