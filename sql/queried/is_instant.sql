LOWER(typeof({{column}})) LIKE '% with time zone'
