{{! An array, since a function takes too few arguments for a wide table. }}
array_join(ARRAY[{{#shown}}{{>checks/value}}{{^last}}, {{/last}}{{/shown}}], ',', '')
