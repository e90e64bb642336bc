-- A log of format 1 lacks this column.
ALTER TABLE varve_meta.loads ADD COLUMN IF NOT EXISTS {{column}} {{type}}
