{{! A value whose encoding, and with it the name of its partition, differs in the new type. }}
{{#judged}}
SELECT {{column}}
FROM {{values}}
WHERE varve_encode(1, {{column}}) <> varve_encode(1, CAST({{column}} AS {{type}}))
ORDER BY 1
LIMIT 1
{{/judged}}
