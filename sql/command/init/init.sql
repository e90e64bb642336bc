-- What `varve init` asks of one table's sample extracts, in a scratch database.

-- name: stage
-- inputs: parts(delivery), input
-- makes: stage
-- The parts of a folder or an archive are one delivery.
SELECT *, [{{#parts}}{{delivery}}{{^last}}, {{/last}}{{/parts}}][_part + 1] AS _delivery FROM {{input}} s

-- name: bad_row
-- inputs: stage
-- The first bad row, and how many there are.
SELECT _part, _line, _problem, COUNT(*) OVER ()
FROM {{stage}}
WHERE _problem IS NOT NULL
ORDER BY _place
LIMIT 1

-- name: cells
-- inputs: columns(column), stage
SELECT {{#columns}}{{column}}, {{/columns}}_delivery FROM {{stage}}

-- name: head
-- inputs: stage
-- makes: head
-- Most candidates for a key already repeat in the first rows.
SELECT * FROM {{stage}} WHERE _place <= 10000

-- name: repeats_in_head
-- inputs: head, tried(column, type)
-- 1 if two rows of one delivery agree in the columns `tried`, compared as their suggested types.
SELECT COUNT(*) FROM (
    SELECT 1 AS found
    FROM {{head}}
    GROUP BY _delivery{{#tried}}, CAST({{column}} AS {{type}}){{/tried}}
    HAVING COUNT(*) > 1
    LIMIT 1
) repeated

-- name: repeats
-- inputs: stage, tried(column, type)
-- The same over all rows.
SELECT COUNT(*) FROM (
    SELECT 1 AS found
    FROM {{stage}}
    GROUP BY _delivery{{#tried}}, CAST({{column}} AS {{type}}){{/tried}}
    HAVING COUNT(*) > 1
    LIMIT 1
) repeated
