-- The partitions that each full delivery spoke for, by the encoding of their values.
CREATE TABLE {{partitions}} (
    _load BIGINT NOT NULL,
    _delivered_at TIMESTAMP(6) NOT NULL,
    _partition {{text_type}}
)
