{{! Follows CAST(CAST( and a text, and makes it the bytes of its UTF-8. }}
 COLLATE Latin1_General_100_BIN2_UTF8 AS VARCHAR(MAX)) AS VARBINARY(MAX))
