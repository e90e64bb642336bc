{{! The same text as DuckDB's CAST gives, except that binary is in hex. }}
{{#is_text}}{{column}}{{/is_text}}{{!
}}{{#is_json}}{{column}}{{/is_json}}{{!
}}{{#is_integer}}CAST({{column}} AS VARCHAR){{/is_integer}}{{!
}}{{#is_boolean}}CAST({{column}} AS VARCHAR){{/is_boolean}}{{!
}}{{#is_decimal}}CAST({{column}} AS VARCHAR){{/is_decimal}}{{!
}}{{#is_date}}{{>hash/text}}{{/is_date}}{{!
}}{{#is_binary}}{{>hash/text}}{{/is_binary}}{{!
}}{{#is_timestamp}}{{>views/timestamp_text}}{{/is_timestamp}}{{!
}}{{#is_double}}CASE WHEN {{column}} = 0 OR (abs({{column}}) >= 1e-4 AND abs({{column}}) < 1e16) THEN {{>views/plain_double}}
     ELSE replace(lower({{>views/exponent_double}}), 'infinity', 'inf') END{{/is_double}}
