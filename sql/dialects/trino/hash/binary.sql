lower(to_hex({{column}}))
