(SELECT _place AS _key_id, _delivered_at, TRUE AS _good FROM {{stage}} s)
