-- The two days with one more column, which differs in every row and on every day.
COPY (SELECT *, concat('1-', id) AS export_id FROM read_csv('first.csv', all_varchar = true)) TO 'first-noisy.csv';
COPY (SELECT *, concat('2-', id) AS export_id FROM read_csv('next.csv', all_varchar = true)) TO 'next-noisy.csv';
