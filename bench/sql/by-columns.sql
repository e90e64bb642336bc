-- A tuned daily load: a single pass finds the rows that differ, comparing column with column.
-- It trusts the file to have unique keys and to be the newest.
BEGIN;
CREATE TEMP TABLE moved AS
WITH live AS (SELECT * FROM versions WHERE ends IS NULL)
SELECT live.id AS ending_id, arrived.*
FROM $reader('$file'$options) AS arrived
FULL JOIN live ON live.id = arrived.id
WHERE live.id IS DISTINCT FROM arrived.id
   OR live.given_name IS DISTINCT FROM arrived.given_name
   OR live.family_name IS DISTINCT FROM arrived.family_name
   OR live.email IS DISTINCT FROM arrived.email
   OR live.address IS DISTINCT FROM arrived.address
   OR live.town IS DISTINCT FROM arrived.town
   OR live.plan IS DISTINCT FROM arrived.plan
   OR live.balance IS DISTINCT FROM arrived.balance
   OR live.renews_on IS DISTINCT FROM arrived.renews_on
   OR live.opened_at IS DISTINCT FROM arrived.opened_at;

UPDATE versions SET ends = TIMESTAMP '$at' FROM moved WHERE ends IS NULL AND versions.id = ending_id;
INSERT INTO versions BY NAME
SELECT * EXCLUDE (ending_id), TIMESTAMP '$at' AS starts FROM moved WHERE id IS NOT NULL;
COMMIT;
