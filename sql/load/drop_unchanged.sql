DELETE FROM {{stage}} WHERE _unchanged IS NOT NULL
