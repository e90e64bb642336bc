{{! The IEEE 754 bits, with one zero and one NaN. }}
CASE
  WHEN {{column}} = 0 THEN '0000000000000000'
  WHEN isnan({{column}}) THEN '7ff8000000000000'
  ELSE lower(hex(CAST(CAST({{column}} AS BIT) AS BLOB)))
END
