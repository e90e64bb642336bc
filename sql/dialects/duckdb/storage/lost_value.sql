{{#judged}}
SELECT {{column}}
FROM {{values}}
WHERE {{column}} IS NOT NULL AND NOT {{>storage/survives}}
ORDER BY 1
LIMIT 1
{{/judged}}
