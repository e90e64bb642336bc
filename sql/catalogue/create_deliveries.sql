-- What each load spoke for, and when. A load with a batch column has many rows here.
CREATE TABLE varve_meta.deliveries (
    load_id BIGINT NOT NULL,
    table_name VARCHAR NOT NULL,
    delivered_at TIMESTAMP(6) NOT NULL,
    stated_at TIMESTAMP(6) NOT NULL,  -- delivered_at on the table's grain
    scope VARCHAR NOT NULL,           -- all, partitions, ranges or events
    spares_keys BOOLEAN NOT NULL      -- some keys are left out of the scope
)
