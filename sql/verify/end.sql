CAST(_valid_to AS VARCHAR)
