CAST({{column}} AS VARCHAR)
