-- The rows that share their key and time. Among those with the highest sequence, _kinds counts the
-- different things said.
WITH sharing AS (
    SELECT * FROM (
        SELECT s.*, COUNT(*) OVER moment AS _rows, MIN(_place) OVER moment AS _group{{#sequenced}},
               MAX(_sequence) OVER moment AS _highest{{/sequenced}}
        FROM {{stage}} s
        WHERE _problem IS NULL AND {{match}} IN (
            SELECT {{match}} FROM {{stage}} WHERE _problem IS NULL
            GROUP BY {{>load/same_moment}} HAVING COUNT(*) > 1)
        WINDOW moment AS (PARTITION BY {{>load/same_moment}})
    ) counted
    WHERE _rows > 1
),
contending AS (
    SELECT _group, _place, _hash,
           CASE WHEN _deleted THEN 'deleted' ELSE {{>hash/untracked}} END AS _rest,
           _deleted
    FROM sharing{{#sequenced}} WHERE _sequence = _highest{{/sequenced}}
),
kinds AS (
    SELECT _group, MIN(_place) AS _first, MAX(_place) AS _last
    FROM contending
    GROUP BY _group, _rest, CASE WHEN NOT _deleted THEN _hash END
),
verdicts AS (
    SELECT _group, COUNT(*) AS _kinds, {{#last_wins}}CASE WHEN COUNT(*) > 1 THEN MAX(_last) ELSE MIN(_first) END{{/last_wins}}{{^last_wins}}MIN(_first){{/last_wins}} AS _winner
    FROM kinds
    GROUP BY _group
)
SELECT {{#key}}s.{{column}}, {{/key}}s._part, s._line, s._place, s._group, s._rows, v._kinds, v._winner
FROM sharing s
JOIN verdicts v ON v._group = s._group
