SELECT "$path" FROM {{object}} GROUP BY 1 ORDER BY count(*) LIMIT 1
