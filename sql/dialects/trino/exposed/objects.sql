{{! Whatever a view can name, with its SQL where it has any. }}
SELECT t.table_schema, t.table_name, v.view_definition
FROM information_schema.tables AS t
LEFT JOIN information_schema.views AS v
       ON v.table_schema = t.table_schema AND v.table_name = t.table_name
WHERE t.table_schema NOT IN ('information_schema', 'varve_meta', 'varve_store', 'varve_tx', 'varve_work')
