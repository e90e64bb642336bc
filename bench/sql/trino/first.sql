CREATE TABLE landing.versions AS
SELECT *, TIMESTAMP '$at 00:00:00.000000' AS starts, CAST(NULL AS timestamp(6)) AS ends FROM landing.first
