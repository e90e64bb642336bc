-- Write the rest. A key and start that had a _row_id before keep it.
INSERT INTO {{versions}} (
    {{#columns}}{{column}}, {{/columns}}_key_id, _row_id, _version, _valid_from, _valid_to, _hash,
    _load, _source, _contract, _line, _place, _delivered_at, _refreshed_at, _pinned, _created)
SELECT {{#columns}}w.{{column}}, {{/columns}}w._key_id,
       COALESCE(known._row_id,
                {{last_row_id}} + ROW_NUMBER() OVER (ORDER BY w._key_id, w._valid_from)),
       w._version, w._valid_from, w._valid_to, w._hash, w._load, w._source, w._contract,
       w._line, w._place, w._delivered_at, w._refreshed_at, w._pinned, {{load}}
FROM {{wanted}} w
LEFT JOIN (
    SELECT DISTINCT v._key_id, v._valid_from, v._row_id
    FROM {{versions}} v
    JOIN {{affected}} a ON a._key_id = v._key_id
    WHERE v._valid_from >= a._first_at OR v._retired = {{load}}
) known ON known._key_id = w._key_id AND known._valid_from = w._valid_from
WHERE w._action = 'write'
