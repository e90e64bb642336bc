-- The least that any loader does: append the file to a table, comparing and checking nothing.
BEGIN;
CREATE TABLE IF NOT EXISTS versions (
    id TEXT, given_name TEXT, family_name TEXT, email TEXT, address TEXT, town TEXT, plan TEXT,
    balance TEXT, renews_on TEXT, opened_at TEXT, starts TIMESTAMP, ends TIMESTAMP
);
INSERT INTO versions SELECT *, TIMESTAMP '$at', NULL FROM read_csv('$file', all_varchar = true);
COMMIT;
