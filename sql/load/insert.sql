-- Open the versions that it begins.
{{>load/insert_into}}
SELECT {{#columns}}s.{{column}}, {{/columns}}d._key_id,
       {{last_row_id}} + ROW_NUMBER() OVER (ORDER BY d._place),
       COALESCE(d._held_version, e._versions, 0) + 1,
       {{>load/new_version}}
FROM {{difference}} d
JOIN {{stage}} s ON s._place = d._place
LEFT JOIN (
    -- A key that comes back goes on from its last version.
    SELECT _key_id, MAX(_version) AS _versions
    FROM {{versions}}
    WHERE _retired IS NULL AND _valid_to IS NOT NULL
      AND _key_id IN (SELECT _key_id FROM {{difference}} WHERE _change = 'added')
    GROUP BY _key_id
) e ON e._key_id = d._key_id
WHERE d._change <> 'removed'
