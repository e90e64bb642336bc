-- The usual warehouse recipe: hash each row's key and contents, end the versions whose pair of
-- hashes did not arrive, and add the rows whose key then has no open version.
BEGIN;
CREATE TABLE IF NOT EXISTS versions (
    id TEXT, given_name TEXT, family_name TEXT, email TEXT, address TEXT, town TEXT, plan TEXT,
    balance TEXT, renews_on TEXT, opened_at TEXT, hashkey BLOB, hashdiff BLOB,
    starts TIMESTAMP, ends TIMESTAMP
);
CREATE TEMP TABLE arrived AS
SELECT *, from_hex(md5(id)) AS hashkey,
       from_hex(md5(concat(given_name, ';', family_name, ';', email, ';', address, ';', town, ';',
                           plan, ';', balance, ';', renews_on, ';', opened_at))) AS hashdiff
FROM $reader('$file'$options);

UPDATE versions SET ends = TIMESTAMP '$at'
WHERE ends IS NULL AND NOT EXISTS (
    SELECT 1 FROM arrived WHERE arrived.hashkey = versions.hashkey AND arrived.hashdiff = versions.hashdiff
);
INSERT INTO versions
SELECT arrived.*, TIMESTAMP '$at', NULL
FROM arrived ANTI JOIN (SELECT hashkey FROM versions WHERE ends IS NULL) AS live USING (hashkey);
COMMIT;
