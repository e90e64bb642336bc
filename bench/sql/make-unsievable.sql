CREATE TEMP VIEW next_day AS SELECT * FROM read_csv('next.csv', all_varchar = true);
COPY next_day TO 'next.parquet';
COPY (SELECT * REPLACE (concat(balance, '1') AS balance) FROM next_day) TO 'next-changed.csv';
