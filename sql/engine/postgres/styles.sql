-- Styles on PostgreSQL.
-- dialect: postgres

-- name: in_zone
-- inputs: has_zone_name, zone, has_offset, offset_seconds
{{! Follows a time in UTC, and makes it the reading of a clock in the table's time zone. Without the
    colon, a name such as CET would be taken for an abbreviation, which has no summer time. }}
{{#has_zone_name}} AT TIME ZONE 'UTC' AT TIME ZONE (':' || {{zone}}){{/has_zone_name}}{{!
}}{{#has_offset}} + INTERVAL {{offset_seconds}} SECOND{{/has_offset}}
