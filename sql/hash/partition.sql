(''{{#partition}} || {{>hash/part}}{{/partition}})
