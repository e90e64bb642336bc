-- The bodies of the views that SQL Server needs in another form.
-- dialect: tsql

-- name: timeline
{{! Every version, as users see it. }}
SELECT {{>ask/shown_columns}},
       v._valid_from, v._valid_to, CASE WHEN v._valid_to IS NULL THEN TRUE ELSE FALSE END AS _is_current, v._version, v._row_id,
       v._key_id, v._hash, v._load, v._source, v._line
FROM (
    {{>ask/versions}}
) AS v

-- name: difference
-- inputs: compared(column, label), columns(column), before, after
{{! The net difference in tracked columns between the fragments `before` and `after`. }}
SELECT v._change, v._changed, {{>ask/shown_columns}}
FROM (
    SELECT CASE WHEN o._key_id IS NULL THEN 'added'
                WHEN n._key_id IS NULL THEN 'removed'
                ELSE 'changed' END AS _change,
           CASE WHEN o._key_id = n._key_id THEN STUFF(CAST('' AS VARCHAR)
{{#compared}}
               + CASE WHEN EXISTS (SELECT o.{{column}}, DATALENGTH(o.{{column}}) EXCEPT SELECT n.{{column}}, DATALENGTH(n.{{column}}))
                      THEN ',' + {{label}} ELSE '' END
{{/compared}}
               , 1, 1, '') END AS _changed
{{#columns}}
         , CASE WHEN n._key_id IS NULL THEN o.{{column}} ELSE n.{{column}} END AS {{column}}
{{/columns}}
    FROM (
{{before}}
    ) AS o
    FULL JOIN (
{{after}}
    ) AS n ON n._key_id = o._key_id
    WHERE o._key_id IS NULL OR n._key_id IS NULL OR o._hash <> n._hash
) AS v
