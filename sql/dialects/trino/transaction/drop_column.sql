ALTER TABLE {{object}} DROP COLUMN IF EXISTS {{column}}
