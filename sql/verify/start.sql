CAST(_valid_from AS VARCHAR)
