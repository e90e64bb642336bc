SELECT COUNT(CASE WHEN mode = 'erase' THEN 1 END) - COUNT(CASE WHEN mode = 'lift' THEN 1 END)
FROM varve_meta.loads
WHERE table_name = {{table_name}}
