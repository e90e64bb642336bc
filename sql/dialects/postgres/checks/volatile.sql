SELECT CAST(proname AS TEXT) FROM pg_proc GROUP BY proname HAVING bool_and(provolatile = 'v')
