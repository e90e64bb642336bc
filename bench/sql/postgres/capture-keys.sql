-- pgbench's history has no key, and so no log that could be followed.
ALTER TABLE pgbench_history ADD id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY;
CREATE TABLE mark (id int PRIMARY KEY)
