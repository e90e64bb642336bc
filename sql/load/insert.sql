-- Open the versions that it begins.
{{>load/insert_into}}
SELECT {{#columns}}s.{{column}}, {{/columns}}d._key_id, d._row_id, d._version,
       {{>load/new_version}}
FROM {{stage}} s
JOIN (
    SELECT d._key_id, d._place,
           {{last_row_id}} + ROW_NUMBER() OVER (ORDER BY d._place) AS _row_id,
           COALESCE(d._held_version, e._versions, 0) + 1 AS _version
    FROM {{difference}} d
    LEFT JOIN (
        -- A key that comes back goes on from its last version.
        SELECT _key_id, MAX(_version) AS _versions
        FROM {{versions}}
        WHERE _retired IS NULL AND _valid_to IS NOT NULL
          AND _key_id IN (SELECT _key_id FROM {{#is_sieved}}{{others}}{{/is_sieved}}{{^is_sieved}}{{difference}} WHERE _change = 'added'{{/is_sieved}})
        GROUP BY _key_id
    ) e ON e._key_id = d._key_id
    WHERE d._change <> 'removed'
) d ON d._place = s._place
