{{! The versions as known at the load `known_at`, or as known now. }}
{{#looks_back}}
{{>common/known_versions}}
{{/looks_back}}
{{^looks_back}}
SELECT {{#columns}}{{column}}, {{/columns}}_key_id, _row_id, _version, _valid_from, _valid_to,
       _hash, _load, _source, _contract, _line
FROM {{versions}}
WHERE _retired IS NULL
{{/looks_back}}
