regexp_replace(CAST(_valid_from AS VARCHAR), '\.?0*$')
