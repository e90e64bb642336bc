{{! USING takes no subquery, so the new values wait in a column of their own. }}
{{#subject}}
ALTER TABLE {{target}} ADD COLUMN _becomes {{type}}
{{/subject}}
