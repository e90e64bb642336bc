CAST(to_json({{column}}) AS {{type}})
