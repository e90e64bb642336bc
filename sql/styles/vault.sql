{{! A row for each version, and one with the last values for each removal. }}
{{>styles/ended}}
SELECT {{>ask/shown_columns}},
       v._key_hash AS {{vault_key}},
       v._valid_from AS {{vault_from}},
       v._source AS {{vault_source}},
       v._hash AS {{vault_hash}},
       v._is_deleted AS {{vault_is_deleted}}
FROM (
    SELECT {{#columns}}{{column}}, {{/columns}}_key_hash, _hash, _valid_from, _source, FALSE AS _is_deleted
    FROM linked
    UNION ALL
    SELECT {{#columns}}{{column}}, {{/columns}}_key_hash, _hash, _valid_to, _ended_by, TRUE
    FROM ended
    WHERE _valid_to IS NOT NULL AND _succeeded_at IS NULL
) AS v
