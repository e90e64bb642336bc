-- MySQL and MariaDB as a source, through ODBC.
-- dialect: mysql

-- name: read_only
SET SESSION TRANSACTION READ ONLY

-- name: is_in_utc
SELECT IF(@@time_zone = 'SYSTEM', @@system_time_zone, @@time_zone) IN ('UTC', 'Etc/UTC', '+00:00')

-- name: keep_order
{{! MariaDB forgets the ORDER BY of a subquery that it merges. MySQL keeps it, and skips the comment. }}
SET @varve = NULL /*M! , SESSION optimizer_switch = 'derived_merge=off' */

-- name: recast
-- inputs: column
{{! A TIMESTAMP in UTC. CONVERT_TZ would start from the local time, which is ambiguous for an hour each
    autumn. The zero timestamp stays what it is. }}
IF(UNIX_TIMESTAMP({{column}}) > 0, TIMESTAMP '1970-01-01 00:00:00' + INTERVAL UNIX_TIMESTAMP({{column}}) SECOND, {{column}})

-- name: since
-- inputs: is_recast, column, time, is_strict, parameter
{{! The watermark of a TIMESTAMP is in UTC, and the column compares in local time. The first condition
    is for an index. }}
{{#is_recast}}{{column}} >= {{time}} - INTERVAL 1 DAY AND {{>source/recast}}{{/is_recast}}{{^is_recast}}{{column}}{{/is_recast}} >{{^is_strict}}={{/is_strict}} {{parameter}}
