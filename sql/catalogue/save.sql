INSERT INTO varve_meta.models (kind, name, revision, applied_at, definition{{#rehashed}}, rehashed_after{{/rehashed}})
SELECT {{kind}}, {{name}}, coalesce(max(revision), 0) + 1, {{now}}, {{definition}}
{{#rehashed}}
     , (SELECT max(load_id) FROM varve_meta.loads)
{{/rehashed}}
FROM varve_meta.models
WHERE kind = {{kind}} AND name = {{name}}
