-- The accounts' towns, each in one of fifty regions. A few are missing.
COPY (
    SELECT DISTINCT town, 'region ' || hash(town) % 50 AS region
    FROM read_csv('first.csv', all_varchar = true)
    WHERE hash(town) % 100 > 0
) TO 'towns.csv';
