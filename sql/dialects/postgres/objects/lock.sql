LOCK TABLE varve_meta.objects IN EXCLUSIVE MODE
