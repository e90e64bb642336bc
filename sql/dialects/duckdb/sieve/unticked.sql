{{! Each id follows a comma. One text is parsed far faster than as many numbers. }}
SELECT CAST(unnest(string_split({{unticked_ids}}, ',')[2:]) AS BIGINT) AS _key_id
