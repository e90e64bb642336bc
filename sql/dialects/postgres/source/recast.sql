{{! psqlODBC drops the offset of an instant and the era of a date, turns infinity into the year 9999,
    and takes money for a float. Text it leaves alone. }}
CAST({{#is_money}}CAST({{column}} AS numeric){{/is_money}}{{^is_money}}{{column}}{{/is_money}} AS text)
