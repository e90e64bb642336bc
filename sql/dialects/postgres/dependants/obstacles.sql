SELECT concat_ws(' ', lower(kind), signature, problem)
FROM pg_temp.varve_set_aside
WHERE is_to_drop AND problem IS NOT NULL
ORDER BY schema_name, name
