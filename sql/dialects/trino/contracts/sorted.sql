{{#is_json}}{{>contracts/text}}{{/is_json}}{{^is_json}}{{name}}{{/is_json}}
