{{! A stored value that does not come back unchanged from the new type. }}
{{#judged}}
SELECT {{column}}
FROM {{values}}
WHERE {{column}} IS NOT NULL
  AND ({{loses_all}}
       OR TRY_CAST(TRY_CAST({{column}} AS {{type}}) AS {{old_type}}) IS DISTINCT FROM {{column}}
{{#is_json}}
       OR NOT json_valid(CAST({{column}} AS VARCHAR))
{{/is_json}}
      )
ORDER BY 1
LIMIT 1
{{/judged}}
