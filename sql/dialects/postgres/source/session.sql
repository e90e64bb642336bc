-- No setting of the server, the role or the environment may change how a value is spelled. The zone
-- stays, because it decides what the query means.
BEGIN READ ONLY;
SET LOCAL client_encoding = 'UTF8';
SET LOCAL DateStyle = 'ISO';
SET LOCAL IntervalStyle = 'postgres';
SET LOCAL extra_float_digits = 3;
SET LOCAL bytea_output = 'hex'
