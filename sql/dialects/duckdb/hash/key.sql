varve_encode({{#key}}{{number}}, {{column}}{{^last}}, {{/last}}{{/key}})
