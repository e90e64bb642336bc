CREATE OR REPLACE PROCEDURE {{procedure}}(
    delivered_at TIMESTAMP,          -- $1: the time for which the stage speaks, in UTC
    source TEXT DEFAULT NULL,        -- $2: a label for the log and for _source
    max_deletes BIGINT DEFAULT NULL  -- $3: how many keys may go, or NULL for the table's own limit
) LANGUAGE plpgsql
-- Each statement runs once, over whole tables, where one low estimate makes a nested loop take hours.
SET jit = off SET enable_nestloop = off SET enable_mergejoin = off
AS {{quote}}
#variable_conflict use_column
DECLARE
    _refusal TEXT;
BEGIN

{{>script/lock}}

{{body}}
END
{{quote}};
