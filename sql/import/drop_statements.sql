DELETE FROM {{statements}} WHERE _at < {{import_end}}
