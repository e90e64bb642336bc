-- The keys of rejected rows, about which their delivery says nothing.
CREATE TABLE {{spared}} (
    _load BIGINT NOT NULL,
    _delivered_at TIMESTAMP(6) NOT NULL,
    _key_id BIGINT NOT NULL
)
