UPDATE account SET balance = balance + 1 WHERE id % 100 = $night % 100;
VACUUM ANALYZE account;
