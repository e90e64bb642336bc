{{! The IEEE 754 bits, with one zero. SQL Server has no NaN. }}
(CASE WHEN {{column}} = 0 THEN '0000000000000000'
      ELSE LOWER(CONVERT(NVARCHAR(16), CAST({{column}} AS BINARY(8)), 2)) END)
