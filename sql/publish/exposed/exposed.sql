-- Checks the user's own views and refills the persisted ones. Each dialect adds `objects`.

-- name: parse
-- inputs: body
{{! An unused WITH query is parsed, but its tables are not looked up. }}
WITH unused AS (
{{body}}
)
SELECT TRUE LIMIT 0

-- name: probe
-- inputs: body
SELECT * FROM (
{{body}}
) AS probed
LIMIT 0

-- name: lock
{{! Keeps other writers from a persisted view, where writers of different tables run at once. }}

-- name: empty
-- inputs: object
DELETE FROM {{object}}

-- name: fill
-- inputs: object, body
INSERT INTO {{object}}
SELECT * FROM (
{{body}}
) AS fresh
