-- The last delivery of each stored table and entity that a table of a snapshot reads.
CREATE TABLE varve_meta.snapshot_sources (
    snapshot_id BIGINT NOT NULL,
    table_name VARCHAR NOT NULL,
    source_table VARCHAR NOT NULL,
    entity VARCHAR,
    load_id BIGINT,               -- with the rest, NULL if nothing had been delivered
    delivered_at TIMESTAMP(6),
    delivery VARCHAR,
    contract BIGINT
)
