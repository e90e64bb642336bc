{{! A delivery speaks for its entity even when empty, and a file may bring the column itself. }}
SELECT entity FROM varve_meta.loads WHERE table_name = {{table_name}} AND entity IS NOT NULL
UNION
SELECT CAST({{entity_column}} AS VARCHAR) FROM {{versions}} WHERE {{entity_column}} IS NOT NULL
ORDER BY 1
