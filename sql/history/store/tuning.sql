-- name: analyze
{{! Renews the statistics of a table's storage, on an engine that needs telling. }}

-- name: create_index
{{! Makes the index that the flags name, on an engine that has use for it. }}

-- name: drop_index
{{! Drops `index`, on an engine that has use for it. }}

-- name: join_order
{{! Where an engine can be told so: with `as_written`, a join holds its right side in memory. }}

-- name: joins
{{! Says whether joins are to be planned for `many_rows`, on an engine that needs telling. }}

-- name: memory
{{! Where the engine lives in this process: it may use `engine_bytes` from now on. }}
