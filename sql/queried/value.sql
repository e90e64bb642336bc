{{#is_wide}}CAST({{column}} AS DECIMAL){{/is_wide}}{{^is_wide}}{{column}}{{/is_wide}}
