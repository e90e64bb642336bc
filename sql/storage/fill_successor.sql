MERGE INTO {{target}}
USING {{conversions}} c
ON c._was = {{#stored}}{{>storage/value_id}}{{/stored}}
WHEN MATCHED THEN UPDATE SET {{#subject}}{{column}}{{/subject}} = c._becomes
