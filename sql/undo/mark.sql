UPDATE varve_meta.loads SET undone_by = {{load}} WHERE load_id = {{withdrawn}}
