SELECT count(*)
FROM information_schema.tables
WHERE table_schema = 'varve_meta' AND table_name = 'format'
