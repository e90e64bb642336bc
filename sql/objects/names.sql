SELECT DISTINCT schema_name, name
FROM varve_meta.objects
ORDER BY schema_name{{>common/text_by_bytes}}, name{{>common/text_by_bytes}}
