{{#is_text}}{{>views/json_string}}{{/is_text}}{{!
}}{{#is_json}}{{>views/json_string}}{{/is_json}}{{!
}}{{#is_integer}}CAST({{column}} AS VARCHAR){{/is_integer}}{{!
}}{{#is_boolean}}CAST({{column}} AS VARCHAR){{/is_boolean}}{{!
}}{{#is_date}}'"' || {{>hash/text}} || '"'{{/is_date}}{{!
}}{{#is_binary}}'"' || {{>hash/text}} || '"'{{/is_binary}}{{!
}}{{#is_timestamp}}'"' || {{>common/as_text}} || '"'{{/is_timestamp}}{{!
}}{{#is_double}}{{>views/json_double}}{{/is_double}}{{!
}}{{#is_decimal}}{{#fits_double}}{{>views/json_double}}{{/fits_double}}{{!
}}{{^fits_double}}CAST({{column}} AS VARCHAR){{/fits_double}}{{/is_decimal}}
