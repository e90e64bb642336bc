SELECT * FROM {{errors}}
