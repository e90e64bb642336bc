-- Most candidates for a key already repeat in the first rows.
SELECT * FROM {{stage}} WHERE _place <= 10000
