-- The user's own views on Trino.
-- dialect: trino

-- name: objects
{{! Whatever a view can name, with its SQL where it has any. }}
SELECT t.table_schema AS schema_name, t.table_name AS name, v.view_definition
FROM information_schema.tables AS t
LEFT JOIN information_schema.views AS v
       ON v.table_schema = t.table_schema AND v.table_name = t.table_name
WHERE t.table_schema NOT IN ('information_schema', 'varve_meta', 'varve_store', 'varve_tx', 'varve_work')

-- name: empty
{{! `fill` leaves no old rows. }}

-- name: fill
-- inputs: object, body
{{! One statement, so that readers see the old rows or the new. }}
CREATE OR REPLACE TABLE {{object}} AS
{{body}}
