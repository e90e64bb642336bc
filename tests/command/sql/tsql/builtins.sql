-- What the printed T-SQL calls, for PostgreSQL. The text of a double is missing.
CREATE OPERATOR + (LEFTARG = TEXT, RIGHTARG = TEXT, FUNCTION = textcat);

CREATE FUNCTION datalength(BYTEA) RETURNS INT RETURN octet_length($1);
CREATE FUNCTION datalength(ANYELEMENT) RETURNS INT LANGUAGE sql AS 'SELECT 2 * length(CAST($1 AS TEXT))';
CREATE FUNCTION hashbytes(TEXT, BYTEA) RETURNS BYTEA
RETURN CASE $1 WHEN 'MD5' THEN decode(md5($2), 'hex') WHEN 'SHA2_256' THEN sha256($2) WHEN 'SHA2_512' THEN sha512($2) END;
CREATE FUNCTION in_style(DATE, INT) RETURNS TEXT RETURN CASE $2 WHEN 23 THEN to_char($1, 'YYYY-MM-DD') END;
CREATE FUNCTION in_style(TIMESTAMP, INT) RETURNS TEXT
RETURN CASE $2 WHEN 121 THEN to_char($1, 'YYYY-MM-DD HH24:MI:SS.US') END;
CREATE FUNCTION in_style(BYTEA, INT) RETURNS TEXT RETURN CASE $2 WHEN 2 THEN upper(encode($1, 'hex')) END;
CREATE FUNCTION stuff(TEXT, INT, INT, TEXT) RETURNS TEXT RETURN overlay(NULLIF($1, '') PLACING $4 FROM $2 FOR $3);
CREATE FUNCTION dateadd(TEXT, INT, TIMESTAMP) RETURNS TIMESTAMP RETURN $3 + CAST(concat($2, ' ', $1) AS INTERVAL);
CREATE FUNCTION sysutcdatetime() RETURNS TIMESTAMP RETURN now() AT TIME ZONE 'UTC';
CREATE FUNCTION suser_sname() RETURNS TEXT RETURN current_user;

CREATE FUNCTION parsename(TEXT, INT) RETURNS TEXT RETURN (parse_ident($1))[cardinality(parse_ident($1)) + 1 - $2];
CREATE FUNCTION schema_id(TEXT) RETURNS OID RETURN (SELECT oid FROM pg_namespace WHERE nspname = $1);
CREATE FUNCTION object_id(TEXT) RETURNS OID RETURN to_regclass($1);
CREATE FUNCTION col_length(TEXT, TEXT) RETURNS INT RETURN (
    SELECT CASE WHEN atttypid = to_regtype('varchar') THEN 2 * (atttypmod - 4) ELSE attlen END
    FROM pg_attribute WHERE attrelid = to_regclass($1) AND attname = $2);
CREATE SCHEMA sys;
CREATE VIEW sys.indexes AS
SELECT indrelid AS object_id, CAST(relname AS TEXT) AS name FROM pg_index JOIN pg_class ON oid = indexrelid;
