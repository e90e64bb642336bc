SELECT pg_try_advisory_xact_lock{{#is_shared}}_shared{{/is_shared}}({{>engine/lock_key}})
