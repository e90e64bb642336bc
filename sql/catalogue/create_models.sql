-- Every definition that was ever applied. Rows are only added; a name's highest revision applies.
CREATE TABLE varve_meta.models (
    kind VARCHAR NOT NULL,  -- table, contract or view
    name VARCHAR NOT NULL,
    revision BIGINT NOT NULL,
    applied_at TIMESTAMP(6) NOT NULL,
    definition VARCHAR NOT NULL,  -- JSON; empty once it is removed
    rehashed_after BIGINT   -- where applying it recomputed _hash: the latest load at that time
)
