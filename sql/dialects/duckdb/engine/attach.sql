{{! A fixed name, so that the file's stem never clashes with a schema. }}
ATTACH {{path}} AS varve_warehouse (
  TYPE duckdb,
  {{#read_only}}READ_ONLY{{/read_only}}{{^read_only}}{{>engine/storage_version}}{{/read_only}}
)
