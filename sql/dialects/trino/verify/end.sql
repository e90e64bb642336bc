regexp_replace(CAST(_valid_to AS VARCHAR), '\.?0*$')
