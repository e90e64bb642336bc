-- DuckDB's planner and memory settings.
-- dialect: duckdb

-- name: join_order
-- inputs: as_written
SET disabled_optimizers = '{{#as_written}}join_order,build_side_probe_side{{/as_written}}'

-- name: memory
-- inputs: engine_bytes
SET memory_limit = '{{engine_bytes}}B'

-- name: frugal
-- inputs: on
SET preserve_insertion_order = {{on}}

-- name: threads
-- inputs: one, is_wide, most_threads
{{#one}}SET threads = 1{{/one}}{{^one}}RESET threads{{#is_wide}};
SET threads = least(current_setting('threads'), {{most_threads}}){{/is_wide}}{{/one}}

-- name: light_commit
-- inputs: skips_compression
{{! The next transaction resets both. }}
SET max_vacuum_tasks = 0{{#skips_compression}};
SET disabled_compression_methods = 'fsst,dictionary'{{/skips_compression}}
