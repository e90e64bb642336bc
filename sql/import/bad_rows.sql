SELECT _line, _problem, COUNT(*) OVER () AS _total
FROM {{stage}}
WHERE _problem IS NOT NULL
ORDER BY _place
LIMIT {{shown}}
