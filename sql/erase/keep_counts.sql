INSERT INTO varve_meta.erased_counts (load_id, added, changed, removed)
{{>verify/recount}}
SELECT load_id, added, changed, removed FROM recounted WHERE added + changed + removed > 0
