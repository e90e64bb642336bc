varve_hash({{algorithm}}{{#key}}, {{number}}, {{column}}{{/key}})
