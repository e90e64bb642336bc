SELECT s.*, {{delivered_at}} AS _delivered_at FROM {{sifted}} s WHERE _unchanged IS NULL
