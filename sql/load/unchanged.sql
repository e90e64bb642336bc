SELECT _unchanged{{#has_prints}}, _print{{/has_prints}} FROM {{sifted}} WHERE _unchanged IS NOT NULL
