SELECT COUNT(*) AS "rows"
{{>page/found}}
