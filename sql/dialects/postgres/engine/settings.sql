-- No setting of the server, the role or the environment may change what a value or a name means.
SET TimeZone = 'UTC';
SET DateStyle = 'ISO, YMD';
SET IntervalStyle = 'postgres';
SET extra_float_digits = 3;
SET bytea_output = 'hex';
SET standard_conforming_strings = on;
SET transform_null_equals = off;
SET quote_all_identifiers = off;
SET search_path = public;
SET lock_timeout = {{milliseconds}};
-- Each statement runs once, over whole tables.
SET jit = off;
SET default_statistics_target = 10;
SELECT set_config(name, '128MB', FALSE)
FROM pg_settings
WHERE name IN ('work_mem', 'temp_buffers') AND source = 'default'
