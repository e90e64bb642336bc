SELECT * FROM {{target}} LIMIT 0
