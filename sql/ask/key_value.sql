{{#is_binary}}{{>common/from_hex}}{{/is_binary}}{{^is_binary}}CAST({{value}} AS {{type}}){{/is_binary}}
