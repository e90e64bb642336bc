from_hex({{value}})
