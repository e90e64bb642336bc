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
md5(to_utf8(_encoding))

-- name: hex_number
-- inputs: start
{{! The digest stays in bytes. Eight of them have the 15 digits, and one more before or after. }}
bitwise_and(bitwise_right_shift(from_big_endian_64(substr(_digest, ({{start}} + 1) / 2, 8)), {{start}} % 2 * 4),
            from_base('fffffffffffffff', 16))

-- name: truncated
-- inputs: column, scale
truncate({{column}}, {{scale}})
