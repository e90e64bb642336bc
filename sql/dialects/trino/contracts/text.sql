{{#is_binary}}to_hex({{name}}){{/is_binary}}{{!
}}{{#is_json}}json_format(CAST({{name}} AS JSON)){{/is_json}}{{!
}}{{^is_binary}}{{^is_json}}CAST({{name}} AS VARCHAR){{/is_json}}{{/is_binary}}
