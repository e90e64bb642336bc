-- name: bad_row
-- inputs: stage
SELECT _part, _line, _problem, COUNT(*) OVER ()
FROM {{stage}}
WHERE _problem IS NOT NULL
ORDER BY _place
LIMIT 1

-- name: cells
-- inputs: columns(column), stage
SELECT {{#columns}}{{column}}, {{/columns}}_part FROM {{stage}}

-- name: head
-- inputs: stage
-- makes: head
-- Most candidates for a key already repeat in the first rows.
SELECT * FROM {{stage}} WHERE _place <= 10000

-- name: repeats
-- inputs: whole, stage, head, tried(column, type)
-- 1 if two rows of one file agree in the columns `tried`, compared as their suggested types.
SELECT COUNT(*) FROM (
    SELECT 1 AS found
    FROM {{#whole}}{{stage}}{{/whole}}{{^whole}}{{head}}{{/whole}}
    GROUP BY _part{{#tried}}, CAST({{column}} AS {{type}}){{/tried}}
    HAVING COUNT(*) > 1
    LIMIT 1
) repeated

-- name: stage
-- inputs: input
-- makes: stage
SELECT * FROM {{input}} s
