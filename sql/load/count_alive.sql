SELECT COUNT(*) FROM ({{>load/held}}) v
{{#entity_filter}}
WHERE {{column}} = CAST({{entity}} AS {{type}})
{{/entity_filter}}
