COPY (
  SELECT
    {{#columns}}
    {{#is_binary}}unhex(cells.{{column}}){{/is_binary}}
    {{^is_binary}}CAST(cells.{{column}} AS {{type}}){{/is_binary}} AS {{name}}{{^last}},{{/last}}
    {{/columns}}
  FROM cells
) TO {{path}} (FORMAT parquet, USE_TMP_FILE false)
