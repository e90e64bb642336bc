SET disabled_optimizers = '{{#as_written}}join_order,build_side_probe_side{{/as_written}}'
