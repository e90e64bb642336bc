SELECT definition FROM varve_meta.models
WHERE kind = 'table' AND name = {{table_name}}
  AND revision = (SELECT MAX(revision) FROM varve_meta.models WHERE kind = 'table' AND name = {{table_name}})
