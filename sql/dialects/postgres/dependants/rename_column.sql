ALTER TABLE {{object}} RENAME COLUMN {{from}} TO {{to}}
