SELECT schema_name, table_name
FROM system.metadata.table_comments
WHERE catalog_name = current_catalog AND schema_name IN ('pub'{{#schemas}}, {{name}}{{/schemas}})
  AND comment = {{mark}}
