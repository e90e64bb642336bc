{{! The rows of a table at the time `at`, or its open versions, under their stored names. }}
SELECT {{#columns}}{{column}}, {{/columns}}_key_id, _hash, _load, _source, _contract
FROM (
    {{>ask/versions}}
) AS known
{{#has_time}}
WHERE _valid_from <= {{at}} AND (_valid_to IS NULL OR {{at}} < _valid_to)
{{/has_time}}
{{^has_time}}
WHERE _valid_to IS NULL
{{/has_time}}
