-- The first row that differs from the imported history in a tracked column.
SELECT s._part, s._line, {{at}}
FROM {{difference}} d
LEFT JOIN {{stage}} s ON s._place = d._place
WHERE d._change IN ('added', 'changed', 'removed')
ORDER BY d._place
LIMIT 1
