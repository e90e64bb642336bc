-- The parameters of the next load: one row, which that load takes away.
CREATE TABLE {{delivery_table}} (
    delivered_at TIMESTAMP(6),  -- the time for which the stage speaks, in UTC
    source {{text_type}},  -- a label for the log and for _source
    max_deletes BIGINT  -- how many keys may go, or NULL for the table's own limit
)
