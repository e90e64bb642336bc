SELECT COUNT(_unchanged) FROM {{sifted}}
