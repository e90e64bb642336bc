-- dialect: tsql

-- name: difference
-- inputs: is_reload, tracks_source, source, keyed, is_full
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
    LEFT JOIN ({{>load/held}}) v ON v._key_id = s._key_id
) labelled
WHERE _change IS NOT NULL
{{#is_full}}
UNION ALL
SELECT _key_id, NULL, NULL, 'removed' FROM ({{>load/absent}}) absent
{{/is_full}}

-- name: keyed
-- inputs: stage, keys, match
-- makes: keyed
-- Each row's key id, with just what it takes to tell whether the row is news.
SELECT k._key_id, s._place, s._hash, s._delivered_at, s._deleted
FROM {{stage}} s
JOIN {{keys}} k ON k.{{match}} = s.{{match}}
