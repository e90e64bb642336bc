SELECT '', 0, '', '' WHERE FALSE
{{#entries}}
UNION ALL SELECT {{name}}, kind, about, statement FROM {{object}}
{{/entries}}
ORDER BY 1 DESC
