trunc({{>queried/value}}, {{scale}})
