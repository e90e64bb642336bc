DELETE FROM varve_meta.erased_keys WHERE load_id = {{erasure}}
