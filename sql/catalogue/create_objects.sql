-- Every version of every table, view, index and macro outside varve_meta. Rows are only added.
CREATE TABLE varve_meta.objects (
    schema_name VARCHAR NOT NULL,
    name VARCHAR NOT NULL,
    version BIGINT NOT NULL,  -- 1, 2, ... per name, whatever its kind
    kind VARCHAR NOT NULL,
    change VARCHAR NOT NULL,  -- created, changed or dropped
    recorded_at TIMESTAMP(6) NOT NULL,
    definition VARCHAR  -- NULL where it was dropped
)
