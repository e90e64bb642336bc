-- The runs of key ids that each delta spoke for. No run crosses a bucket of 4096 ids, so that a key
-- finds its runs by a join on equality.
CREATE TABLE {{ranges}} (
    _load BIGINT NOT NULL,
    _delivered_at TIMESTAMP(6) NOT NULL,
    _bucket BIGINT NOT NULL,
    _first_id BIGINT NOT NULL,
    _last_id BIGINT NOT NULL
)
