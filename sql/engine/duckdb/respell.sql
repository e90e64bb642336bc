-- Finds the JSON texts that are one value, for every engine.
-- dialect: duckdb

-- name: fetched_texts
{{! The rows of `texts`, once they are in the embedded engine. }}
SELECT cell0 AS _text FROM cells

-- name: alike
-- inputs: texts
-- makes: alike
-- Those that have the value of another.
SELECT _text, _value
FROM (SELECT _text, varve_unified(_text) AS _value FROM ({{texts}}))
QUALIFY COUNT(*) OVER (PARTITION BY _value) > 1
