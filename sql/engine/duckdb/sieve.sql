-- dialect: duckdb

-- name: unticked
-- inputs: ids
-- makes: unticked
{{! Each id follows a comma. One text is parsed far faster than as many numbers, and split faster as a
    column than as a constant. It is copied for each chunk of its ids, and so split into groups first. }}
SELECT CAST(unnest(string_split(ids, ',')[2:]) AS BIGINT) AS _key_id
FROM (SELECT unnest(string_split(groups, ';')) AS ids FROM (VALUES ({{ids}})) AS listed (groups))

-- name: ticked
-- inputs: ids
-- makes: repeats
{{! The same for the first and the last id of each run. }}
SELECT unnest(generate_series(CAST(first_id AS BIGINT), CAST(last_id AS BIGINT))) AS _key_id
FROM (
    SELECT unnest(ends[1:-1:2]) AS first_id, unnest(ends[2:-1:2]) AS last_id
    FROM (SELECT string_split(ids, ',')[2:] AS ends FROM (VALUES ({{ids}})) AS listed (ids))
)

-- name: mark
-- inputs: chosen, last_key_id
SELECT varve_clear_marks({{last_key_id}});
SELECT COUNT(varve_mark(_key_id)) FROM {{chosen}} m

-- name: is_marked
varve_is_marked(_key_id)
