SELECT version FROM varve_meta.format
