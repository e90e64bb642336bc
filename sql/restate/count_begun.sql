SELECT COUNT(*) FROM {{wanted}} WHERE _action = 'write' AND _load = {{load}}
