SELECT stated_at FROM varve_meta.deliveries WHERE load_id = {{withdrawn}}
