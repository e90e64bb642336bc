DELETE FROM varve_meta.deliveries WHERE load_id = {{load}} AND stated_at < {{import_end}}
