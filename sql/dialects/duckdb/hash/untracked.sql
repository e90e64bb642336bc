varve_encode(0, ''{{#untracked}}, {{number}}, {{column}}{{/untracked}})
