(''{{#untracked}}{{>hash/append}}{{/untracked}})
