SELECT _part, _line, _problem, COUNT(*) OVER ()
FROM {{stage}}
WHERE _problem IS NOT NULL
ORDER BY _place
LIMIT 1
