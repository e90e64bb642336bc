-- The open versions that no row repeated: the changed and the removed keys.
SELECT v._key_id
FROM {{versions}} v
LEFT JOIN {{sifted}} u ON u._unchanged = v._key_id
WHERE v._retired IS NULL AND v._valid_to IS NULL AND u._unchanged IS NULL
