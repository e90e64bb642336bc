SELECT schema_name AS "schema", name, kind, version, change, recorded_at, definition
FROM varve_meta.objects
WHERE schema_name = {{schema}} AND name = {{name}}
ORDER BY version
