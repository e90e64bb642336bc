DROP TABLE {{target}}
