{{#is_first_chunk}}
CREATE OR REPLACE TABLE {{table}} AS
{{/is_first_chunk}}
{{^is_first_chunk}}
INSERT INTO {{table}}
{{/is_first_chunk}}
SELECT
  {{#columns}}
  {{#is_binary}}
  from_hex(cells[{{number}}]) AS {{name}}{{^last}},{{/last}}
  {{/is_binary}}
  {{^is_binary}}
  CAST(cells[{{number}}] AS {{type}}) AS {{name}}{{^last}},{{/last}}
  {{/is_binary}}
  {{/columns}}
FROM UNNEST(CAST(json_parse({{rows}}) AS ARRAY(ARRAY(VARCHAR)))) AS brought (cells)
