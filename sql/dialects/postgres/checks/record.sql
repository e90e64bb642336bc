{{! An array, since a function takes too few arguments for a wide table. }}
array_to_string(ARRAY[{{#shown}}{{>checks/value}}{{^last}}, {{/last}}{{/shown}}], ',', '')
