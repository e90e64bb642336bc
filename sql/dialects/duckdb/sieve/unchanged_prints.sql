SELECT _unchanged, _print FROM {{sifted}} WHERE _unchanged IS NOT NULL
