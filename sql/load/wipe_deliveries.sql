DELETE FROM varve_meta.deliveries WHERE table_name = {{table_name}} AND load_id <> {{load}}
