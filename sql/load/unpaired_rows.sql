SELECT * FROM {{unpaired}} WHERE _place IS NOT NULL
