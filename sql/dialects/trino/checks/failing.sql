FROM {{versions}}
WHERE _retired IS NULL AND _valid_to IS NULL
  AND _key_id IN (SELECT _key_id
                  FROM (SELECT {{>ask/shown_columns}}, v._load, v._source, v._line, v._key_id
                        FROM {{versions}} AS v
                        WHERE v._retired IS NULL AND v._valid_to IS NULL) AS checked
                  WHERE NOT {{>checks/outcome}})
