SELECT DISTINCT _delivered_at FROM {{stage}} WHERE _delivered_at IS NOT NULL ORDER BY _delivered_at
