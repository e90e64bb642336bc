(''{{#key}}{{>hash/append}}{{/key}})
