WITH logged AS (
    SELECT load_id, undone_by FROM varve_meta.loads WHERE table_name = {{table_name}}
)
SELECT 'unknown load' AS _check, _key_id,
       'the version from ' || {{>verify/start}} || ' names a load that the log lacks' AS _detail
FROM {{versions}}
WHERE _load NOT IN (SELECT load_id FROM logged)
   OR _created NOT IN (SELECT load_id FROM logged)
   OR _closed NOT IN (SELECT load_id FROM logged)
   OR _retired NOT IN (SELECT load_id FROM logged)
UNION ALL
SELECT 'undone load', _key_id,
       'the version from ' || {{>verify/start}} || ' comes from load ' || CAST(_load AS VARCHAR)
       || ', which was undone'
FROM {{versions}}
WHERE _retired IS NULL AND _load IN (SELECT load_id FROM logged WHERE undone_by IS NOT NULL)
