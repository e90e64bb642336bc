-- COPY, one join that finds the rows that differ, then close and insert.
-- It trusts the file to have unique keys and to be the newest.
BEGIN;
SET LOCAL work_mem = '256MB';
SET LOCAL jit = off;
CREATE TEMP TABLE arrived (
    id text, given_name text, family_name text, email text, address text, town text, plan text,
    balance text, renews_on text, opened_at text
);
\copy arrived FROM '$file' CSV HEADER
ANALYZE arrived (id);
CREATE TEMP TABLE moved AS
SELECT l.id AS ending_id, a.*
FROM arrived a
FULL JOIN (SELECT * FROM versions WHERE ends IS NULL) l ON l.id = a.id
WHERE (l.id, l.given_name, l.family_name, l.email, l.address, l.town, l.plan, l.balance, l.renews_on, l.opened_at)
      IS DISTINCT FROM
      (a.id, a.given_name, a.family_name, a.email, a.address, a.town, a.plan, a.balance, a.renews_on, a.opened_at);
ANALYZE moved (ending_id);
UPDATE versions SET ends = '$at' FROM moved WHERE ends IS NULL AND versions.id = ending_id;
INSERT INTO versions
SELECT id, given_name, family_name, email, address, town, plan, balance, renews_on, opened_at, '$at'
FROM moved WHERE id IS NOT NULL;
COMMIT;
