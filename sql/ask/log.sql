SELECT load_id AS "load", table_name AS "table", mode, delivered_at AS "at", loaded_at,
       user_name AS "user", source, digest, entity, delivery, contract, row_count AS "rows",
       added, changed, removed, duplicates, rejected, suppressed, undone_by,
       {{#counts_versions}}versions{{/counts_versions}}{{^counts_versions}}CAST(NULL AS BIGINT){{/counts_versions}} AS versions
FROM varve_meta.loads
{{#one_table}}
WHERE table_name = {{table_name}}
{{/one_table}}
{{#one_load}}
WHERE load_id = {{load}}
{{/one_load}}
ORDER BY load_id
