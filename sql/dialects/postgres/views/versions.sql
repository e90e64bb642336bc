{{! A function runs with its caller's rights, so it reads the view: readers need no access to the storage. }}
(SELECT {{#columns}}{{name}} AS {{column}}, {{/columns}}_key_id, _row_id, _version, _valid_from, _valid_to,
        _hash, _load, _source, _line, CAST(NULL AS BIGINT) AS _contract, CAST(NULL AS BIGINT) AS _retired
 FROM {{timeline}}) AS standing
