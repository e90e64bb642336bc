(SELECT _key_id, {{>coverage/bucket}} AS _bucket, {{earliest_at}} AS _first_at FROM {{keys}})
