''{{#fields}} || {{>hash/part}}{{/fields}}
