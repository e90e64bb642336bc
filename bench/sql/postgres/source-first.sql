-- The accounts as a source system has them.
CREATE TABLE account (
    id bigint PRIMARY KEY, given_name text, family_name text, email text, address text, town text, plan text,
    balance numeric(12, 2), renews_on date, opened_at timestamp
);
\copy account FROM '$file' CSV HEADER
