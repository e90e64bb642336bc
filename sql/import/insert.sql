-- Write the versions. One that equals its neighbour stays a version of its own, as it was.
INSERT INTO {{versions}} (
    {{#columns}}{{column}}, {{/columns}}_key_id, _row_id, _version, _valid_from, _valid_to, _hash,
    _load, _source, _line, _place, _delivered_at, _refreshed_at, _pinned, _created)
SELECT {{#columns}}s.{{column}}, {{/columns}}t._key_id,
{{#keeps_row_ids}}
       s._given_id,
{{/keeps_row_ids}}
{{^keeps_row_ids}}
       {{last_row_id}} + ROW_NUMBER() OVER (ORDER BY t._from, t._place),
{{/keeps_row_ids}}
       ROW_NUMBER() OVER by_time, t._from, t._to, s._hash,
       {{load}}, COALESCE(s._origin, {{source}}), s._line, COALESCE(s._position, s._place),
       -- A version's last update is the delivery that closed it, and so began the next.
       COALESCE(s._delivered,
                CASE WHEN LAG(t._to) OVER by_time = t._from THEN LAG(s._updated) OVER by_time END,
                CASE WHEN t._to IS NULL AND s._updated < t._from + INTERVAL '1' DAY THEN s._updated END,
                s._from),
       CASE WHEN t._to IS NULL THEN s._updated END,
       COALESCE(LAG(t._to) OVER by_time = t._from AND LAG(s._hash) OVER by_time = s._hash, FALSE),
       {{load}}
FROM {{timeline}} t
JOIN {{stage}} s ON s._place = t._place
WHERE NOT t._deleted
WINDOW by_time AS (PARTITION BY t._key_id ORDER BY t._from)
