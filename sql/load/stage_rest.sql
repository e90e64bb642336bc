SELECT * FROM {{sifted}} s WHERE _unchanged IS NULL
