concat('0:0:'{{#untracked}}, {{>hash/part}}{{/untracked}})
