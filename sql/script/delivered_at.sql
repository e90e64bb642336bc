(SELECT delivered_at FROM {{>script/delivery}} p)
