{{! The canonical text of a column, NULL for NULL: equal values have equal texts. }}
{{#is_text}}{{column}}{{/is_text}}{{!
}}{{#is_json}}{{column}}{{/is_json}}{{!
}}{{#is_integer}}CAST({{column}} AS VARCHAR){{/is_integer}}{{!
}}{{#is_boolean}}(CASE {{column}} WHEN 1 THEN 'true' WHEN 0 THEN 'false' END){{/is_boolean}}{{!
}}{{#is_date}}CONVERT(NVARCHAR(10), {{column}}, 23){{/is_date}}{{!
}}{{#is_decimal}}{{>hash/decimal}}{{/is_decimal}}{{!
}}{{#is_double}}{{>hash/double}}{{/is_double}}{{!
}}{{#is_timestamp}}CONVERT(NVARCHAR(26), {{column}}, 121){{/is_timestamp}}{{!
}}{{#is_binary}}LOWER(CONVERT(NVARCHAR(MAX), {{column}}, 2)){{/is_binary}}
