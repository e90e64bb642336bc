{{! The names that are unstable whatever their arguments. references.sql judges the others. }}
SELECT lower(p.proname)
FROM pg_proc p
WHERE pg_function_is_visible(p.oid)
GROUP BY 1
HAVING bool_and({{>contracts/is_unstable}})
