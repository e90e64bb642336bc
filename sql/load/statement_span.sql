SELECT MIN(_at), MAX(_at) FROM {{statements}}
