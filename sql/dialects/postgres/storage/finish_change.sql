ALTER TABLE {{target}} DROP COLUMN _becomes
