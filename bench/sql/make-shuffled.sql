COPY (SELECT * FROM read_csv('next.csv', all_varchar = true) ORDER BY hash(id), id) TO 'next-shuffled.csv';
