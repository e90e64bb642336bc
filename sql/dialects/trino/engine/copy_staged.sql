CREATE OR REPLACE TABLE {{table}} AS
SELECT
  {{#columns}}
  CAST({{cell}} AS {{type}}) AS {{name}}{{^last}},{{/last}}
  {{/columns}}
FROM {{stage_catalog}}.varve_stage.{{staged}}
