varve_encode(0, ''{{#overwritten}}, {{number}}, {{column}}{{/overwritten}})
