-- The least that any loader does: append the file to a table, comparing and checking nothing.
BEGIN;
CREATE TABLE IF NOT EXISTS versions AS
SELECT *, TIMESTAMP '$at' AS starts, CAST(NULL AS TIMESTAMP) AS ends
FROM $reader('$file'$options) LIMIT 0;
INSERT INTO versions SELECT *, TIMESTAMP '$at', NULL FROM $reader('$file'$options);
COMMIT;
