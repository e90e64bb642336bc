{{! The canonical text of a column, NULL for NULL: equal values have equal texts. }}
{{#is_text}}{{column}}{{/is_text}}{{!
}}{{#is_json}}{{column}}{{/is_json}}{{!
}}{{#is_integer}}CAST({{column}} AS VARCHAR){{/is_integer}}{{!
}}{{#is_boolean}}CAST({{column}} AS VARCHAR){{/is_boolean}}{{!
}}{{#is_date}}{{>hash/date}}{{/is_date}}{{!
}}{{#is_decimal}}{{>hash/decimal}}{{/is_decimal}}{{!
}}{{#is_double}}{{>hash/double}}{{/is_double}}{{!
}}{{#is_timestamp}}{{>hash/timestamp}}{{/is_timestamp}}{{!
}}{{#is_binary}}{{>hash/binary}}{{/is_binary}}
