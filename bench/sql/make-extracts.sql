-- Two days of the accounts. Needs accounts.sql.
COPY (SELECT * FROM accounts($rows, 0)) TO 'first.csv';
COPY (SELECT * FROM accounts(CAST($rows AS BIGINT) * 1002 // 1000, 1)) TO 'next.csv';
