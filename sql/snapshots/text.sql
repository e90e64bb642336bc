{{! A value's text, the same on every engine. A decimal keeps its scale. }}
{{#is_text}}CAST({{column}} AS VARCHAR){{/is_text}}{{!
}}{{#is_integer}}CAST({{column}} AS VARCHAR){{/is_integer}}{{!
}}{{#is_boolean}}CAST({{column}} AS VARCHAR){{/is_boolean}}{{!
}}{{#is_date}}CAST({{column}} AS VARCHAR){{/is_date}}{{!
}}{{#is_json}}{{>contracts/text}}{{/is_json}}{{!
}}{{#is_decimal}}regexp_replace(regexp_replace(CAST({{column}} AS VARCHAR), '^\.', '0.'), '^-\.', '-0.'){{/is_decimal}}{{!
}}{{#is_timestamp}}regexp_replace({{>hash/timestamp}}, '\.?0+$', ''){{/is_timestamp}}{{!
}}{{#is_double}}{{>hash/double}}{{/is_double}}{{!
}}{{#is_binary}}{{>hash/binary}}{{/is_binary}}
