SELECT COUNT(*) FROM varve_meta.loads WHERE mode = 'erase'
