(''{{#tracked}}{{>hash/append}}{{/tracked}})
