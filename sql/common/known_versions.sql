{{! The versions as they were known once the load `known_at` had run. }}
SELECT {{#columns}}{{column}}, {{/columns}}_key_id, _row_id, _version, _valid_from,
       CASE WHEN _closed > {{known_at}} THEN NULL ELSE _valid_to END AS _valid_to,
       _hash, _load, _source, _contract, _line, _place, _delivered_at, _refreshed_at, _pinned,
       _created, CASE WHEN _closed <= {{known_at}} THEN _closed END AS _closed
FROM {{versions}}
WHERE _created <= {{known_at}} AND (_retired IS NULL OR _retired > {{known_at}})
