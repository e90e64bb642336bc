-- The views that are behind on Trino: those that a writer owes (docs/reference/trino.md).
-- dialect: trino

-- name: list
{{! Such a view holds one literal, which is a list of changes. Its name has the time of the last try. }}
SELECT NULL, CAST(change[2] AS VARCHAR), CAST(change[3] AS VARCHAR), NULL,
       'Trino refused to make it anew, and `varve apply` says why',
       CAST(from_unixtime(from_base(substr(table_name, 6, 12), 16) / 1000) AS TIMESTAMP(6)), TRUE
FROM information_schema.views
CROSS JOIN UNNEST(CAST(
    json_parse(replace(regexp_extract(view_definition, '''(\[.*\])''', 1), '''''', '''')) AS ARRAY(ARRAY(JSON))
)) AS changes (change)
WHERE table_schema = 'varve_work' AND starts_with(table_name, 'owed_')
ORDER BY 2, 3
