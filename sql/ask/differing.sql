{{! The difference in tracked columns between the fragments `before` and `after`: the net one between
    two sets of rows, or `each` change between two timelines. }}
SELECT v._change, v._changed, {{>ask/shown_columns}}
{{#with_old}}
       {{#shown}}, v.{{old_column}} AS {{old_name}}{{/shown}}
{{/with_old}}
{{#each}}
     , v._at
{{/each}}
FROM (
    SELECT CASE WHEN o._key_id IS NULL THEN 'added'
                WHEN n._key_id IS NULL THEN 'removed'
                ELSE 'changed' END AS _change,
           CASE WHEN o._key_id = n._key_id THEN
               {{>ask/changed_names}}
           END AS _changed
{{#columns}}
         , CASE WHEN n._key_id IS NULL THEN o.{{column}} ELSE n.{{column}} END AS {{column}}
{{/columns}}
{{#with_old}}
{{#shown}}
         , o.{{column}} AS {{old_column}}
{{/shown}}
{{/with_old}}
{{#each}}
         , moment._at
    {{>ask/each_pair}}
{{/each}}
{{^each}}
    {{>ask/pairs}}
{{/each}}
) AS v
