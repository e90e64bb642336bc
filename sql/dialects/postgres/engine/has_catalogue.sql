SELECT EXISTS (SELECT FROM pg_tables WHERE schemaname = 'varve_meta' AND tablename = 'format')
