-- The first day, with the index that keeps one open version per key.
BEGIN;
CREATE TABLE versions (
    id text, given_name text, family_name text, email text, address text, town text, plan text,
    balance text, renews_on text, opened_at text, starts timestamp DEFAULT '$at', ends timestamp
);
\copy versions (id, given_name, family_name, email, address, town, plan, balance, renews_on, opened_at) FROM '$file' CSV HEADER
CREATE UNIQUE INDEX ON versions (id) WHERE ends IS NULL;
COMMIT;
