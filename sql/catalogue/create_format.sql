-- One row: the version of the layout of varve_meta and varve_store.
CREATE TABLE varve_meta.format AS
SELECT CAST({{format_version}} AS BIGINT) AS version
