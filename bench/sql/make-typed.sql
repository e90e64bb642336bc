-- Both days as Parquet with the columns' own types. Needs accounts.sql.
COPY (SELECT * FROM accounts($rows, 0)) TO 'first.parquet';
COPY (SELECT * FROM accounts(CAST($rows AS BIGINT) * 1002 // 1000, 1)) TO 'next.parquet';
