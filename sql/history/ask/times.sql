-- The times at which a table may differ from the moment before.

-- name: loads_with_row_times
-- inputs: table_name
SELECT count(*)
FROM varve_meta.loads
WHERE table_name = {{table_name}} AND (has_row_times OR mode = 'import')

-- name: list
-- inputs: table_name, known_at, has_row_times, versions, is_pruned, pruned_to, samples, sample
{{! A sample has the last time of each of that many equal shares, and the very first. }}
SELECT "at", place
FROM (
    SELECT "at", row_number() OVER (ORDER BY "at") AS place, count(*) OVER () AS total
    FROM (
        SELECT DISTINCT "at"
        FROM (
            SELECT d.stated_at AS "at"
            FROM varve_meta.deliveries AS d
            JOIN varve_meta.loads AS l ON l.load_id = d.load_id
            WHERE d.table_name = {{table_name}} AND l.load_id <= {{known_at}}
              AND (l.undone_by IS NULL OR l.undone_by > {{known_at}})
{{#has_row_times}}
            UNION ALL
            SELECT _valid_from FROM {{versions}} WHERE {{>times/is_known}}
            UNION ALL
            SELECT _valid_to FROM {{versions}}
            WHERE {{>times/is_known}} AND _valid_to IS NOT NULL AND coalesce(_closed, 0) <= {{known_at}}
{{/has_row_times}}
        ) AS stated
{{#is_pruned}}
        WHERE "at" >= {{pruned_to}}
{{/is_pruned}}
    ) AS times
) AS numbered
{{#samples}}
WHERE place = 1 OR place * {{sample}} % total < {{sample}}
{{/samples}}
ORDER BY place

-- name: is_known
-- inputs: known_at
_created <= {{known_at}} AND (_retired IS NULL OR _retired > {{known_at}})
