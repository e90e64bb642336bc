json_format(CAST({{column}} AS JSON))
