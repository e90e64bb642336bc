-- Both days in the format that the ending names. `addition` follows each balance of the second.
COPY (SELECT * FROM read_csv('first.csv', all_varchar = true)) TO 'first-way.$ending';
COPY (SELECT * REPLACE (concat(balance, '$addition') AS balance) FROM read_csv('next.csv', all_varchar = true))
TO 'next-way.$ending';
