-- The part of each load's counts that erased keys made, so that the log can still be verified.
CREATE TABLE varve_meta.erased_counts (
    load_id BIGINT NOT NULL,
    added BIGINT NOT NULL,
    changed BIGINT NOT NULL,
    removed BIGINT NOT NULL
)
