-- Indexes, statistics and planner settings. None changes a result. Each is empty here, so that it
-- runs only on an engine whose dialect has a text for it.

-- name: index_one_open
{{! Makes the unique index on each key's open version. }}

-- name: index_by_key_id
{{! Makes the index that finds a key's versions. }}

-- name: index_one_id
{{! Makes the unique index on the keys' ids. }}

-- name: index_by_key
{{! Makes the index that finds a key by its value. }}

-- name: drop_index
{{! Drops the index `index`. }}

-- name: rename_index
{{! Gives it `new_name`. }}

-- name: joins
{{! Says whether joins are to be planned for `many_rows`. }}

-- name: join_order
{{! With `as_written`, a join holds its right side in memory. }}

-- name: memory
{{! Where the engine lives in this process: it may use `engine_bytes` from now on. }}

-- name: analyze
{{! Renews the statistics of a table's storage. }}

-- name: index_rounds
{{! Those by which the log is abridged without reading it all. }}

-- name: index_catalogue
{{! Makes the indexes of varve_meta that are missing. }}

-- name: frugal
{{! While `on`, one thread fills each table. }}

-- name: threads
{{! With `one`, a single thread does all the work. Else all do, or if the table `is_wide`, `most_threads`. }}

-- name: light_commit
{{! The commit is to leave new rows apart, and with `skips_compression` as they are, for a later one. }}

-- name: identify
{{! Lets a replica find the rows of each table that lacks the means, or with `is_published` of each
    such table that is replicated. }}

-- name: long_current_key
{{! Gives a row if a current key is too long for the unique index of T_current, unless that is loosened. }}

-- name: loosen_current
{{! Gives T_current an index that takes keys of any length instead. }}

-- name: identify_current
{{! Lets a replica find the rows of T_current by its unique index. }}

-- name: refill_work_table
-- inputs: table, query
{{! See vv_engine_refill_work_tables. }}
DELETE FROM {{table}};
INSERT INTO {{table}}
{{query}}
