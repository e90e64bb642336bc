{{! A text that differs for any two values of a column, 0 and -0 too. }}
{{#is_double}}CAST({{column}} AS VARCHAR){{/is_double}}{{^is_double}}{{>hash/text}}{{/is_double}}
