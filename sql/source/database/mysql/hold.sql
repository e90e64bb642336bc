-- Taking and keeping the snapshot of a MariaDB or MySQL source.
-- dialect: mysql

-- name: isolate
SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ

-- name: settings
-- A default limit on results would make the other rows look removed.
SET SESSION lock_wait_timeout = 1, SESSION sql_select_limit = 18446744073709551615

-- name: begin
START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY

-- name: be_patient
SET SESSION lock_wait_timeout = DEFAULT

-- name: touch
-- inputs: relations(is_plain)
{{! InnoDB objects to a table that was rebuilt after the snapshot only when a row is asked for. }}
{{#relations}}
(SELECT 1 FROM {{>source/relation}} LIMIT {{#is_plain}}1{{/is_plain}}{{^is_plain}}0{{/is_plain}}){{^last}} UNION ALL{{/last}}
{{/relations}}
