{{! Changes no value, as the column is new or the table empty, but makes a snapshot. }}
{{#has_rows}}
UPDATE {{object}} SET {{column}} = NULL WHERE "$path" = {{file}}
{{/has_rows}}
{{^has_rows}}
DELETE FROM {{object}}
{{/has_rows}}
