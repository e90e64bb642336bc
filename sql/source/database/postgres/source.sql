-- PostgreSQL as a source: `session` is for libpq, and the others are for ODBC.
-- dialect: postgres

-- name: session
-- No setting of the server, the role or the environment may change how a value is spelled. The zone
-- stays, because it decides what the query means.
BEGIN READ ONLY;
SET LOCAL client_encoding = 'UTF8';
SET LOCAL DateStyle = 'ISO';
SET LOCAL IntervalStyle = 'postgres';
SET LOCAL extra_float_digits = 3;
SET LOCAL bytea_output = 'hex'

-- name: read_only
SET TRANSACTION READ ONLY

-- name: recast
-- inputs: is_money, column
{{! psqlODBC drops the offset of an instant and the era of a date, turns infinity into the year 9999,
    and takes money for a float. Text it leaves alone. }}
CAST({{#is_money}}CAST({{column}} AS numeric){{/is_money}}{{^is_money}}{{column}}{{/is_money}} AS text)
