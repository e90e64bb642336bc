SELECT MAX(secret) FROM varve_meta.erased_keys WHERE table_name = {{table_name}}
