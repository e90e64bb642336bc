-- FORWARD

-- name: encode_key
{{>hash/encode_key}}

-- name: encode_tracked
{{>hash/encode_tracked}}
