varve_hash({{algorithm}}{{#tracked}}, {{number}}, {{column}}{{/tracked}})
