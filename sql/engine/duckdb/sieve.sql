-- dialect: duckdb

-- name: unticked
-- inputs: unticked_ids
-- makes: unticked
{{! Each id follows a comma. One text is parsed far faster than as many numbers, and split faster as a
    column than as a constant. }}
SELECT CAST(unnest(string_split(ids, ',')[2:]) AS BIGINT) AS _key_id
FROM (VALUES ({{unticked_ids}})) AS listed (ids)
