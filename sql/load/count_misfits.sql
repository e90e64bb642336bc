SELECT COUNT(*) FROM {{versions}} WHERE _version = 0
