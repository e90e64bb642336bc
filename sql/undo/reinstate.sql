INSERT INTO {{versions}} (
    {{#columns}}{{column}}, {{/columns}}_key_id, _row_id, _version, _valid_from, _valid_to, _hash,
    _load, _source, _contract, _line, _place, _delivered_at, _refreshed_at, _pinned, _created)
SELECT {{#columns}}{{column}}, {{/columns}}_key_id, _row_id, _version, _valid_from, _valid_to, _hash,
       _load, _source, _contract, _line, _place, _delivered_at, _refreshed_at, _pinned, {{load}}
FROM {{earlier}}
