{{#redefines}}
-- In the warehouse that it was printed from, record what this SQL makes of the table.
INSERT INTO varve_meta.models (kind, name, revision, applied_at, definition)
SELECT kind, name, revision + 1, {{>script/now}}, {{printed_definition}}
FROM varve_meta.models
WHERE kind = 'table' AND name = {{table_name}} AND definition = {{given_definition}}
  AND revision = (SELECT MAX(revision) FROM varve_meta.models WHERE kind = 'table' AND name = {{table_name}})
{{/redefines}}
