-- dialect: tsql

-- name: duplicates
-- inputs: stage, match
SELECT 'the stage has a key more than once'
FROM {{stage}} WHERE _problem IS NULL GROUP BY {{match}} HAVING COUNT(*) > 1
