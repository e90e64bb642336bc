SELECT format('%s %s (%s)', lower(kind), signature,
              coalesce(problem, 'it reads a function whose columns change places'))
FROM pg_temp.varve_set_aside
WHERE is_wanted
ORDER BY schema_name, name
