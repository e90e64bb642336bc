SELECT load_id, coalesce(compared_with, load_id - 1), stated_at,
       (SELECT max(load_id) FROM varve_meta.loads
        WHERE table_name = {{table_name}} AND mode = 'overwrite'),
       added + changed + removed
FROM varve_meta.loads
WHERE table_name = {{table_name}}{{#has_load}} AND load_id = {{load}}{{/has_load}}{{^has_load}} AND stated_at IS NOT NULL{{/has_load}}
ORDER BY load_id DESC
LIMIT 1
