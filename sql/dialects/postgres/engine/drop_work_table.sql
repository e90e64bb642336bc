DROP TABLE IF EXISTS pg_temp.{{table}}
