trunc({{column}}, {{scale}})
