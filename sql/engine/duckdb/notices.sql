-- dialect: duckdb

-- name: may_have_zeros
-- inputs: key(is_text, column), keys
{{! The least and the greatest value of each block mostly tell. }}
SELECT COUNT(*) FROM (
{{#key}}
{{#is_text}}
    (SELECT 1 FROM {{keys}} WHERE {{column}} BETWEEN '0' AND '0' || chr(1114111) LIMIT 1) UNION ALL
{{/is_text}}
{{/key}}
    SELECT 1 WHERE FALSE)

-- name: is_sampled
-- inputs: stride
{{! A division may fail, and so is not moved down into a scan. }}
((_key_id & (16 * {{stride}} - 1)) < 16)
