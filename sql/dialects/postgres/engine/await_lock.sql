SELECT set_config('varve.lock_timeout', current_setting('lock_timeout'), TRUE);
SET LOCAL lock_timeout = {{milliseconds}};
SELECT pg_advisory_xact_lock{{#is_shared}}_shared{{/is_shared}}({{>engine/lock_key}});
SELECT set_config('lock_timeout', current_setting('varve.lock_timeout'), TRUE)
