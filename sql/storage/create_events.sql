-- Every statement that has a time of its own, whether or not it began a version.
CREATE TABLE {{events}} (
    _load BIGINT NOT NULL,
    _key_id BIGINT NOT NULL,
    _at TIMESTAMP(6) NOT NULL,
    _sequence DECIMAL(38,9)
)
