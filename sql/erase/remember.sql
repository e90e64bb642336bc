INSERT INTO varve_meta.erased_keys (table_name, load_id, secret, fingerprint)
SELECT {{table_name}}, {{load}}, secret, fingerprint
FROM (
{{wanted}}
) erased
