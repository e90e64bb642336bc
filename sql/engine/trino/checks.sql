-- dialect: trino

-- name: failing
-- inputs: versions
FROM {{versions}}
WHERE _retired IS NULL AND _valid_to IS NULL
  AND _key_id IN (SELECT _key_id
                  FROM (SELECT {{>ask/shown_columns}}, v._load, v._source, v._line, v._key_id
                        FROM {{versions}} AS v
                        WHERE v._retired IS NULL AND v._valid_to IS NULL) AS checked
                  WHERE NOT {{>checks/outcome}})

-- name: record
-- inputs: shown()
{{! An array, since a function takes too few arguments for a wide table. }}
array_join(ARRAY[{{#shown}}{{>checks/value}}{{^last}}, {{/last}}{{/shown}}], ',', '')

-- name: volatile
VALUES 'rand', 'random', 'shuffle', 'uuid'
