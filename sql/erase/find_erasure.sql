SELECT COALESCE(MAX(load_id), 0)
FROM varve_meta.erased_keys
WHERE table_name = {{table_name}} AND fingerprint = (
    SELECT fingerprint FROM (
{{wanted}}
    ) erased)
