-- One row per snapshot: a place on both time axes, and the versions under which it is read.
CREATE TABLE varve_meta.snapshots (
    snapshot_id BIGINT NOT NULL,
    reporting_date DATE NOT NULL,
    entity VARCHAR,
    exposure_contract BIGINT,     -- with rules, NULL for the stored tables as they are
    rules BIGINT,
    functional_time TIMESTAMP(6) NOT NULL,
    technical_time TIMESTAMP(6) NOT NULL,
    known_at BIGINT NOT NULL      -- the warehouse's latest load at technical_time
)
