SELECT schema_name, name
FROM varve_meta.objects
GROUP BY schema_name, name
ORDER BY schema_name{{>common/text_by_bytes}}, name{{>common/text_by_bytes}}
