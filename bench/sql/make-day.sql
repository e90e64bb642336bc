-- The accounts on a later day. Each changes once in a hundred days.
CREATE TABLE IF NOT EXISTS first_day AS SELECT * FROM read_csv('first.csv', all_varchar = true);
COPY (
    SELECT * REPLACE (CAST(balance AS DECIMAL(12, 2)) + (hash(id) % 100 + $day) // 100 AS balance) FROM first_day
) TO 'day.csv';
