({{condition}})
