{{#subject}}
ALTER TABLE {{target}} ADD COLUMN {{column}} {{type}}
{{/subject}}
