{{! The rows of distinct_values, once they are in the embedded engine. }}
{{#stored}}
(SELECT cell0 AS _was, {{#is_binary}}unhex(cell1){{/is_binary}}{{^is_binary}}CAST(cell1 AS {{old_type}}){{/is_binary}} AS {{column}} FROM cells)
{{/stored}}
