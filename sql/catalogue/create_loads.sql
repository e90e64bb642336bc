-- One row per load, undo or other entry of the log.
CREATE TABLE varve_meta.loads (
    load_id BIGINT NOT NULL,
    table_name VARCHAR NOT NULL,
    mode VARCHAR NOT NULL,        -- full, delta, reload, overwrite, import, undo, erase, lift
    delivered_at TIMESTAMP(6),    -- of its last delivery; for an undo, of the load that it withdrew
    stated_at TIMESTAMP(6),       -- the same on the table's grain: where the counts compare
    loaded_at TIMESTAMP(6) NOT NULL,
    user_name VARCHAR,
    source VARCHAR,
    digest VARCHAR,
    entity VARCHAR,
    delivery VARCHAR,
    contract BIGINT,
    row_count BIGINT,
    added BIGINT,
    changed BIGINT,
    removed BIGINT,
    duplicates BIGINT,
    rejected BIGINT,
    suppressed BIGINT,
    undone_by BIGINT,
    undoes BIGINT,
    compared_with BIGINT,         -- the counts compare the table as known then and at load_id
    earliest_at TIMESTAMP(6),     -- the span of its statements
    latest_at TIMESTAMP(6),
    has_row_times BOOLEAN,
    ends_with_line_end BOOLEAN,
    column_numbers VARCHAR,       -- of the columns that it brought
    flags VARCHAR,                -- with digest and rules, these tell a repeat
    rules VARCHAR,
    watermark VARCHAR,            -- where the next delta of a database source starts
    last_row_id BIGINT,           -- the highest _row_id given out so far
    versions BIGINT,              -- how many it began, at any time
    roles VARCHAR,                -- JSON: the columns that steered it
    inferences VARCHAR,           -- JSON: what it settled about each column's spelling or type
    parts VARCHAR,                -- JSON: the name and digests of each file
    named_at TIMESTAMP(6)         -- the time that those names or mtimes spell, in no zone
)
