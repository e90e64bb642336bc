-- Styles on SQL Server.
-- dialect: tsql

-- name: last_moment
DATEADD(MICROSECOND, -1, v._valid_to)

-- name: scd_id
-- inputs: start()
LOWER(CONVERT(NVARCHAR(32), HASHBYTES('MD5', CAST(CAST(({{>hash/encode_key}} || {{#start}}{{>hash/timestamp}}{{/start}}){{>hash/utf8}}), 2))

-- name: from_utc
-- inputs: has_offset, offset_seconds
{{! Its zones have other names, so the only named one that gets here is UTC. }}
{{#has_offset}}DATEADD(SECOND, CAST({{offset_seconds}} AS INT), {{/has_offset}}

-- name: in_zone
-- inputs: has_offset
{{#has_offset}}){{/has_offset}}

-- name: by_time
(PARTITION BY _key_id ORDER BY _valid_from)

-- name: windows
{{! The WINDOW clause came with 2022. }}

-- name: is_last
CASE WHEN lead(_valid_from) OVER {{>styles/by_time}} IS NULL THEN TRUE ELSE FALSE END

-- name: holds
 = TRUE
