(''{{#partition}}{{>hash/append}}{{/partition}})
