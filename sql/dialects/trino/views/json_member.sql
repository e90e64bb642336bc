json_format(CAST({{member}} AS JSON))
