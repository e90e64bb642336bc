-- Styles on Trino.
-- dialect: trino

-- name: last_moment
{{! A microsecond before the end. Intervals count milliseconds, so the last three digits go by
    text. }}
CASE WHEN CAST(v._valid_to AS VARCHAR) LIKE '%000'
     THEN CAST(substr(CAST(v._valid_to - INTERVAL '0.001' SECOND AS VARCHAR), 1, 23) || '999' AS TIMESTAMP(6))
     ELSE CAST(substr(CAST(v._valid_to AS VARCHAR), 1, 23)
               || format('%03d', CAST(substr(CAST(v._valid_to AS VARCHAR), 24) AS INTEGER) - 1) AS TIMESTAMP(6)) END

-- name: scd_id
-- inputs: start()
lower(to_hex(md5(to_utf8({{>hash/encode_key}} || {{#start}}{{>hash/timestamp}}{{/start}}))))

-- name: from_utc
-- inputs: has_zone_name
{{! AT TIME ZONE alone would read the time in the zone of the session. }}
{{#has_zone_name}}with_timezone({{/has_zone_name}}

-- name: in_zone
-- inputs: has_zone_name, zone, has_offset, offset_seconds
{{#has_zone_name}}, 'UTC') AT TIME ZONE {{zone}}{{/has_zone_name}}{{!
}}{{#has_offset}} + INTERVAL {{offset_seconds}} SECOND{{/has_offset}}
