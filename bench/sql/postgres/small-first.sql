CREATE TABLE $table (id integer PRIMARY KEY, name text, city text, amount integer, opened date);
INSERT INTO $table
SELECT i, 'name ' || i, 'city ' || i % 7, i, DATE '2020-01-01' FROM generate_series(0, $rows - 1) AS i
