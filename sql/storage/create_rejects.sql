-- The rows that loads put aside.
CREATE TABLE {{rejects}} (
    _load BIGINT NOT NULL,
    _key_id BIGINT,
    _source {{text_type}},
    _line BIGINT,
    _reason {{text_type}},
    _record {{text_type}}
)
