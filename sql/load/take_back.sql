DELETE FROM {{versions}}
