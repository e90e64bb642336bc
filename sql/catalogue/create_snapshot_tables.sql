-- What each table of a snapshot returned when it was made.
CREATE TABLE varve_meta.snapshot_tables (
    snapshot_id BIGINT NOT NULL,
    table_name VARCHAR NOT NULL,
    row_count BIGINT NOT NULL,
    digest VARCHAR NOT NULL
)
