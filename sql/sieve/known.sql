-- The staged keys that have an id, so that later steps need not search all keys.
SELECT {{match}}, _key_id FROM {{keys}} WHERE {{match}} IN (SELECT {{match}} FROM {{stage}} s)
