-- Their versions that the statements can reach.
SELECT v.*
FROM {{versions}} v
JOIN {{affected}} a ON a._key_id = v._key_id
WHERE v._retired IS NULL AND (v._valid_to IS NULL OR v._valid_to >= a._first_at)
