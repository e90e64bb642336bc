-- The expressions for a delivery by query on Trino.
-- dialect: trino

-- name: json
-- inputs: column
json_format(CAST({{column}} AS JSON))

-- name: double
-- inputs: column, type
CAST(format('%s', {{column}}) AS {{type}})

-- name: in_utc
-- inputs: column, is_timestamp
{{! A cast would drop the offset without converting. }}
{{column}}{{#is_timestamp}} AT TIME ZONE 'UTC'{{/is_timestamp}}

-- name: md5
to_hex(md5(to_utf8(_encoding)))

-- name: hex_number
-- inputs: start
from_base(substr(_digest, {{start}}, 15), 16)

-- name: truncated
-- inputs: column, scale
truncate({{column}}, {{scale}})
