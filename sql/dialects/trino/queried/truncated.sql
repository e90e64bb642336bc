truncate({{column}}, {{scale}})
