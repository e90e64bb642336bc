-- Record the table's definition, so that varve can read and load it too.
INSERT INTO varve_meta.models (kind, name, revision, applied_at, definition)
SELECT {{kind}}, {{name}}, COALESCE((SELECT MAX(revision) FROM varve_meta.models WHERE kind = {{kind}} AND name = {{name}}), 0) + 1,
       {{>script/now}}, definition
FROM (VALUES ({{definition}})) AS printed (definition)
WHERE definition NOT IN (
    SELECT definition FROM varve_meta.models
    WHERE kind = {{kind}} AND name = {{name}}
      AND revision = (SELECT MAX(revision) FROM varve_meta.models WHERE kind = {{kind}} AND name = {{name}}))
