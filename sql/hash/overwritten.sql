(''{{#overwritten}}{{>hash/append}}{{/overwritten}})
