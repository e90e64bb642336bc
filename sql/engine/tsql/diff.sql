-- dialect: tsql

-- name: label
-- inputs: is_reload, tracks_source, source, keyed, prior, is_full, absent
-- makes: difference
-- Label the rows that differ from the table at the delivery's time. The others change nothing.
SELECT * FROM (
    SELECT s._key_id, s._place, v._version AS _held_version,
           CASE WHEN s._deleted = 1 THEN CASE WHEN v._key_id IS NOT NULL THEN 'removed' END
                WHEN v._key_id IS NULL THEN 'added'
                WHEN s._hash <> v._hash THEN 'changed'
{{#is_reload}}
                ELSE 'restarted'
{{/is_reload}}
{{^is_reload}}
{{#tracks_source}}
                WHEN CAST(v._source + '.' AS VARBINARY(MAX)) <> CAST({{source}} + '.' AS VARBINARY(MAX)) THEN 'restarted'
{{/tracks_source}}
{{/is_reload}}
           END AS _change
    FROM {{keyed}} s
    LEFT JOIN {{prior}} v ON v._key_id = s._key_id
) labelled
WHERE _change IS NOT NULL
{{#is_full}}
UNION ALL
SELECT _key_id, NULL, NULL, 'removed' FROM {{absent}} absent
{{/is_full}}
