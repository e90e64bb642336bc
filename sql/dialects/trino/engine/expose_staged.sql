CREATE TABLE {{stage_catalog}}.varve_stage.{{staged}} (
  {{#columns}}
  {{cell}} {{staged_type}}{{^last}},{{/last}}
  {{/columns}}
) WITH (format = 'PARQUET', external_location = {{location}})
