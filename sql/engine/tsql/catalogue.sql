-- SQL Server has no CREATE TABLE AS.
-- dialect: tsql

-- name: create_format
-- inputs: format_version
-- One row: the version of the layout of varve_meta and varve_store.
IF OBJECT_ID('varve_meta.format') IS NULL
SELECT CAST({{format_version}} AS BIGINT) AS version INTO varve_meta.format
