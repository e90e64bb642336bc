SET memory_limit = '{{engine_bytes}}B'
