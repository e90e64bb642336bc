CAST({{name}} AS VARCHAR)
