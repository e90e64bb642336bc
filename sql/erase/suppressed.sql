-- The staged rows of erased keys.
SELECT *
FROM {{stage}} s
WHERE {{fingerprint}} IN (SELECT fingerprint FROM varve_meta.erased_keys WHERE table_name = {{table_name}})
