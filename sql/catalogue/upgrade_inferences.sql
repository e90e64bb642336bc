UPDATE varve_meta.loads SET inferences = {{inferences}} WHERE load_id = {{load}}
