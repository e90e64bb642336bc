{{! Runs in the embedded DuckDB. Several files let several nodes read. }}
COPY (
  SELECT
    {{#columns}}
    CAST({{cell}} AS {{written_type}}) AS {{cell}}{{^last}},{{/last}}
    {{/columns}}
  FROM (
{{query}}
  ) AS brought ({{#columns}}{{cell}}{{^last}}, {{/last}}{{/columns}})
) TO {{folder}} (FORMAT parquet, FILE_SIZE_BYTES '16MB')
