{{#composite}}
ALTER TABLE {{keys}} ADD COLUMN IF NOT EXISTS _key {{text_type}}
{{/composite}}
