-- The columns of a snapshot that has no contract to fix them.
CREATE TABLE varve_meta.snapshot_columns (
    snapshot_id BIGINT NOT NULL,
    table_name VARCHAR NOT NULL,
    place BIGINT NOT NULL,
    column_name VARCHAR NOT NULL,
    stored_name VARCHAR NOT NULL
)
