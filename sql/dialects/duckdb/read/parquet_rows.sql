{{! Every cell in its plain spelling, in the file's order. A float gets its shortest text, and
    empty bytes get a prefix, without which they would be an empty cell. }}
SELECT
  {{#columns}}
  {{#is_plain}}CAST({{column}} AS VARCHAR){{/is_plain}}
  {{#is_nested}}CAST(CAST({{column}} AS JSON) AS VARCHAR){{/is_nested}}
  {{#is_binary}}CASE octet_length({{column}}) WHEN 0 THEN '0x' ELSE lower(hex({{column}})) END{{/is_binary}}
  {{#has_zone}}
  CASE
    WHEN isfinite({{column}}) THEN CAST(make_timestamp(epoch_us({{column}})) AS VARCHAR) || 'Z'
    ELSE CAST({{column}} AS VARCHAR)
  END
  {{/has_zone}}
  AS {{column}}{{^last}},{{/last}}
  {{/columns}}
FROM read_parquet({{path}}, hive_partitioning = false)
  AS given ({{#columns}}{{column}}{{^last}}, {{/last}}{{/columns}})
