-- Each row's half-open span, beside the row that follows it. Empty spans are left out.
WITH keyed AS (
    SELECT k._key_id, s._place, s._line, s._from, s._to, s._deleted{{#ends_early}}, s._until, s._until_datetime{{/ends_early}}
    FROM {{stage}} s
    JOIN {{keys}} k ON k.{{match}} = s.{{match}}
),
ended AS (
{{^has_end}}
    -- A row holds until the key's next later one, so rows with one start overlap.
    SELECT r._key_id, r._place, r._line, r._from, n._to, r._deleted
    FROM keyed r
    JOIN (
        SELECT _key_id, _from, {{#is_timeline}}LEAD(_from) OVER (PARTITION BY _key_id ORDER BY _from){{/is_timeline}}{{^is_timeline}}MAX(_to){{/is_timeline}} AS _to
        FROM keyed
        GROUP BY _key_id, _from
    ) n ON n._key_id = r._key_id AND n._from = r._from
{{/has_end}}
{{#has_end}}
    SELECT _key_id, _place, _line, _from,
{{#ends_early}}
           -- The end is one tick early. The tick is the column's: 100 ns (cut when it was read),
           -- a microsecond, the 3 ms of SQL Server's datetime, or a second.
           CASE WHEN LEAD(_from) OVER by_time IN (_to, _until_datetime, _to + INTERVAL '1' SECOND)
                THEN LEAD(_from) OVER by_time
                ELSE _until END AS
{{/ends_early}}
           _to, _deleted
    FROM keyed
    WINDOW by_time AS (PARTITION BY _key_id ORDER BY _from, _to NULLS LAST, _place)
{{/has_end}}
)
SELECT e.*, LEAD(_from) OVER by_time AS _next_from, LEAD(_line) OVER by_time AS _next_line
FROM ended e
WHERE _to IS NULL OR _to > _from
WINDOW by_time AS (PARTITION BY _key_id ORDER BY _from, _to NULLS LAST, _place)
