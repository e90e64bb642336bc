trim_scale({{column}})
