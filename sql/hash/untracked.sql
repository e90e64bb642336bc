(''{{#untracked}} || {{>hash/part}}{{/untracked}})
