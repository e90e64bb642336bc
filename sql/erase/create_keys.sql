-- The erased keys that loads leave out.
CREATE TABLE varve_meta.erased_keys (
    table_name VARCHAR NOT NULL,
    load_id BIGINT NOT NULL,               -- of the erasure
    secret VARCHAR NOT NULL,               -- random, and the same for all keys of a table
    fingerprint {{binary_type}} NOT NULL   -- SHA-256 of the secret and the key's encoding
)
