-- Record the table's definition, so that varve can read and load it too.
INSERT INTO varve_meta.models (kind, name, revision, applied_at, definition)
SELECT {{kind}}, {{name}}, 1, {{>script/now}}, definition
FROM (VALUES ({{definition}})) AS printed (definition)
WHERE NOT EXISTS (SELECT 1 FROM varve_meta.models WHERE kind = {{kind}} AND name = {{name}})
