lower(hex({{column}}))
