{{#is_text}} COLLATE Latin1_General_100_BIN2{{/is_text}}{{#is_json}} COLLATE Latin1_General_100_BIN2{{/is_json}}
