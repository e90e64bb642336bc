{{#subject}}
ALTER TABLE {{target}} ALTER COLUMN {{column}} SET DATA TYPE {{type}} USING _becomes
{{/subject}}
