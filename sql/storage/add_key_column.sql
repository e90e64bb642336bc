{{! A former key column leaves its storage behind, empty. }}
{{#subject}}
ALTER TABLE {{keys}} ADD COLUMN IF NOT EXISTS {{column}} {{type}}
{{/subject}}
