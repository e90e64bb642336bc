-- Checks on Trino.
-- dialect: trino

-- name: volatile
{{! The functions that a check may not call. }}
VALUES 'rand', 'random', 'shuffle', 'uuid'

-- name: errors
-- inputs: rejects, checks(reason), versions
SELECT _load, _source, _line, _reason, _record
FROM {{rejects}}
WHERE _load IN (SELECT load_id FROM varve_meta.loads WHERE undone_by IS NULL)
{{#checks}}
UNION ALL
SELECT _load, _source, _line, {{reason}}, {{>checks/record}}
FROM {{versions}}
WHERE _retired IS NULL AND _valid_to IS NULL
  AND _key_id IN (SELECT _key_id
                  FROM (SELECT {{>ask/shown_columns}}, v._load, v._source, v._line, v._key_id
                        FROM {{versions}} AS v
                        WHERE v._retired IS NULL AND v._valid_to IS NULL) AS checked
                  WHERE NOT {{>checks/outcome}})
{{/checks}}

-- name: count
-- inputs: versions
SELECT COUNT(*)
FROM {{versions}}
WHERE _retired IS NULL AND _valid_to IS NULL
  AND _key_id IN (SELECT _key_id
                  FROM (SELECT {{>ask/shown_columns}}, v._load, v._source, v._line, v._key_id
                        FROM {{versions}} AS v
                        WHERE v._retired IS NULL AND v._valid_to IS NULL) AS checked
                  WHERE NOT {{>checks/outcome}})

-- name: record
-- inputs: shown()
{{! A row's values for _record. An array, since a function takes too few arguments for a wide
    table. }}
array_join(ARRAY[{{#shown}}{{>checks/value}}{{^last}}, {{/last}}{{/shown}}], ',', '')
