FROM {{versions}}
WHERE _retired IS NULL AND _valid_to IS NULL
  AND _key_id IN (SELECT varve_meta.failing_keys(CAST(NULL AS {{timeline}}[]), {{condition_text}}))
