{{#subject}}
ALTER TABLE {{target}} ALTER COLUMN {{column}} SET DATA TYPE {{type}}
USING CAST({{column}} AS {{type}})
{{/subject}}
