SELECT * FROM {{input}} s
