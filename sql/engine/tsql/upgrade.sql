-- SQL Server has no ADD COLUMN IF NOT EXISTS.
-- dialect: tsql

-- name: add_to_loads
-- inputs: label, column, type
-- A log of format 1 lacks this column.
IF COL_LENGTH('varve_meta.loads', {{label}}) IS NULL ALTER TABLE varve_meta.loads ADD {{column}} {{type}}
