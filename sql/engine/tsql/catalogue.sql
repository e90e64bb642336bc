-- dialect: tsql

-- name: create_format
-- inputs: format_version
-- One row: the version of the layout of varve_meta and varve_store.
IF OBJECT_ID('varve_meta.format') IS NULL
SELECT CAST({{format_version}} AS BIGINT) AS version INTO varve_meta.format

-- name: upgrade_loads
-- inputs: label, column, type
-- A log of format 1 lacks this column.
IF COL_LENGTH('varve_meta.loads', {{label}}) IS NULL ALTER TABLE varve_meta.loads ADD {{column}} {{type}}
