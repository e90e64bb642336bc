{{! The names of the columns that differ between `o` and `n`, with commas between them. }}
concat_ws(',',
{{#compared}}
    CASE WHEN o.{{column}} IS DISTINCT FROM n.{{column}} THEN {{label}} END,
{{/compared}}
    CAST(NULL AS VARCHAR))
