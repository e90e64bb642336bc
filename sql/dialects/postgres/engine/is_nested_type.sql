SELECT typcategory IN ('A', 'C') OR typname IN ('record', '_record') FROM pg_type WHERE oid = {{type}}
