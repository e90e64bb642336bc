-- dialect: tsql/script

-- name: clashes
-- inputs: stage, match
-- Refuse a key that comes twice.
SELECT 'the stage has a key more than once' AS problem
FROM {{stage}} WHERE _problem IS NULL GROUP BY {{match}} HAVING COUNT(*) > 1
