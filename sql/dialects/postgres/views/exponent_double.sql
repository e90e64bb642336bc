{{! As in 1.5e+22 and 1e-07. }}
CAST(CAST({{column}} AS FLOAT8) AS TEXT)
