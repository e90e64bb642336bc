CAST(trim_scale({{column}}) AS VARCHAR)
