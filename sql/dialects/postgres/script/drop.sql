DROP TABLE pg_temp.{{table}}
