CAST(to_json(CAST({{member}} AS TEXT)) AS TEXT)
